-- Every refresh, newest first, from the log alone. One row per refresh.
select
    refresh_id, started_at, status, error,
    epoch(finished_at - started_at) as seconds,
    inputs::varchar as inputs, settings::varchar as settings, versions::varchar as versions
from refreshes
order by refresh_id desc
