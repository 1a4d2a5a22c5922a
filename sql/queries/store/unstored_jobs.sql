-- The finished jobs that the mart has and its store lacks. One row per job.
select started_at::varchar, finished_at::varchar, status, steps, error
from mart.main.jobs
anti join genizah_store.main.jobs as stored using (started_at)
where status not in ('running', 'idle')
order by job_id
