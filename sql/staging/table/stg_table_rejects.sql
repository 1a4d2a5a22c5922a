-- Lines of a mapped table that are not used, or that have an impossible value. One row per line.
select
    raw.source_name,
    'table' as source,
    raw.file,
    raw.line,
    coalesce(checked.fault, checked.lost_values) as reason,
    concat_ws(' ', coalesce(raw.classmark, raw.fragment_id), raw.image_id) as content
from raw_table_rows as raw
join stg_table_rows as checked on raw.source_name = checked.source_name and raw.line = checked.line
where checked.fault is not null or checked.lost_values is not null
