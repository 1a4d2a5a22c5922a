-- The refreshes that the mart knows better than its store does. One row per refresh.
-- Which is in force and which was undone changes with the swap, so the mart's word on that holds.
select
    coalesce(copied.started_at <> stored.started_at, false) as is_taken,
    copied.refresh_id, copied.started_at::varchar, copied.finished_at::varchar, copied.status, copied.error,
    copied.inputs, copied.settings, copied.seed, copied.versions, copied.failed_audits, copied.failed_rows
from mart.main.refreshes as copied
left join genizah_store.main.refreshes as stored on copied.refresh_id = stored.refresh_id
where copied.started_at is distinct from stored.started_at
    or (copied.status in ('published', 'undone') and copied.status <> stored.status)
order by copied.refresh_id
