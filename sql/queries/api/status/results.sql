-- The newest result of each kind, and whether it is stale. One row per kind.
select
    kind as result,
    run_id as run,
    strftime(finished_at, '%Y-%m-%d %H:%M') as finished,
    refresh_id as from_refresh,
    if(is_stale, 'stale: the mart has changed since', 'up to date') as state
from latest_runs
order by kind
limit $last
