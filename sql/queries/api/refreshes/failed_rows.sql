-- The first rejected rows of one failed refresh. One row per line.
select
    rejected ->> 'file' as file,
    (rejected ->> 'line')::bigint as line,
    rejected ->> 'reason' as reason,
    rejected ->> 'content' as content
from (select unnest(failed_rows::json[]) as rejected from refreshes where refresh_id = $refresh_id)
