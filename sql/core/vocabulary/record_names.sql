-- The people and places that records list, each under one key whatever its spelling or script.
-- One row per record, role and name.
select
    names.record_id,
    names.role,    -- author, scribe, person or place.
    names.name,    -- The name, as the record writes it.
    keys.name_key  -- Its words' keys, less titles and articles: `halfon ben manasseh`.
from listed_names as names
join name_keys as keys on names.name = keys.name
order by names.record_id, names.role, names.name
