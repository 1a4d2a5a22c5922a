-- What tables say of fragments. Rows that differ only in their measurements are images of one text,
-- and it has the size of the largest. One row per table, fragment and description.
select
    raw.source_name,
    min(raw.line)::varchar as record_key,
    raw.file,
    min(raw.line) as line,
    raw.fragment_id,
    raw.title,
    raw.description,
    raw.language,
    if(len(list_distinct(materials(raw.material))) > 1, 'mixed', null) as material,
    raw.material as support_text,
    round(max(images.height_cm), 2) as height_cm,
    round(max(images.width_cm), 2) as width_cm,
    round(max(leaf_width(images.width_cm, images.is_bifolio, images.stated_leaf_width_cm)), 2) as stated_leaf_width_cm,
    bool_or(images.is_bifolio) as is_bifolio,
    max(images.n_lines) as n_lines,
    max(raw.n_columns) as n_columns,
    arg_min(raw.layout, raw.line) as layout_text,
    raw.year_from,
    raw.year_to,
    raw.date as date_text,
    raw.place,
    raw.authors,
    raw.scribes,
    raw.people,
    raw.tags
from raw_table_rows as raw
join stg_table_images as images on raw.source_name = images.source_name and raw.line = images.line
group by all
order by raw.source_name, min(raw.line)
