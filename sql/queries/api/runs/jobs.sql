-- The latest calls of `run`, by hand or on a schedule. One row per call.
select started_at, status, steps, error from jobs order by job_id desc limit 200
