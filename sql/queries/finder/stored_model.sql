-- The stored model, unless the mart has been refreshed since. One row per field.
select path, kind, content
from finder_arrays
where exists (select 1 from latest_runs where kind = 'find' and not is_stale)
