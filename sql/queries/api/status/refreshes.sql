-- The newest refreshes, with what they changed and the results that read them. One row per refresh.
with results as (
    select
        refresh_id,
        string_agg(kind || if(is_stale, ' (stale)', ''), ', ' order by kind) as results
    from latest_runs
    group by refresh_id
)

select history.* replace (strftime(history.started_at, '%Y-%m-%d %H:%M:%S%z') as started_at), results.results
from refresh_history as history
left join results on history.refresh_id = results.refresh_id
order by history.refresh_id desc
limit $last
