-- The newest refreshes, where none has been published yet. One row per refresh.
select refresh_id, strftime(started_at, '%Y-%m-%d %H:%M:%S%z') as started_at, status, error
from refreshes
order by refresh_id desc
limit $last
