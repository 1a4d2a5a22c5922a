-- Every analysis, newest first. One row per run.
select
    runs.run_id, runs.kind, runs.finished_at, runs.refresh_id, runs.seed,
    epoch(runs.finished_at - runs.started_at) as seconds,
    if(runs.refresh_id <> mart_info.refresh_id, 'Stale', 'Current') || if(runs.is_synthetic, ', synthetic', '') as state
from runs
cross join mart_info
order by runs.run_id desc
