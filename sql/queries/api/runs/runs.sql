-- The runs of one kind or of all, newest first. One row per run.
-- Optional: kind.
select
    runs.run_id, runs.kind, runs.refresh_id, runs.finished_at, runs.is_synthetic, runs.seed,
    epoch(runs.finished_at - runs.started_at) as seconds,
    runs.settings::varchar as settings,
    coalesce(runs.refresh_id <> mart_info.refresh_id, false) as is_stale,
    if(is_stale, 'Stale', 'Current') || if(runs.is_synthetic, ', synthetic', '') as state
from runs
cross join mart_info
where $kind is null or runs.kind = $kind
order by runs.run_id desc
