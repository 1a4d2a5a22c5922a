-- Other names of fragments, from every source. One row per name and fragment.
select alias, fragment_id, min(kind) as kind, min(source_name) as source_name
from (
    select alias, fragment_id, kind, source_name from raw_aliases
    union all
    select spelling as alias, fragment_id, 'classmark' as kind, source_name from raw_classmarks
) as names
where alias <> fragment_id
group by alias, fragment_id
