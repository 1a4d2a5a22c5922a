-- The newest calls of `run`. One row per job.
select job_id as job, strftime(started_at, '%Y-%m-%d %H:%M') as started, status, steps, error
from jobs
order by job_id desc
limit $last
