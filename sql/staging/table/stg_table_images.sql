-- A mapped table's measurements, in centimetres. One row per usable line.
with possible as (
    select
        source_name,
        line,
        fragment_id,
        stated_leaf_width,
        if(count(quality) over (partition by source_name) > 0, coalesce(quality, ''), null) as quality,
        if(height > 0, height, null) as height,
        if(width > 0, width, null) as width,
        if(avg_line_height >= 0, avg_line_height, null) as avg_line_height,
        if(avg_line_spacing >= 0, avg_line_spacing, null) as avg_line_spacing,
        if(left_margin >= 0, left_margin, null) as left_margin,
        if(right_margin >= 0, right_margin, null) as right_margin,
        if(top_margin >= 0, top_margin, null) as top_margin,
        if(bottom_margin >= 0, bottom_margin, null) as bottom_margin,
        if(written_height >= 0, written_height, null) as written_height,
        if(written_width >= 0, written_width, null) as written_width,
        if(n_lines >= 0, n_lines, null) as n_lines,
        if(completeness >= 0, completeness, null) as completeness
    from raw_table_rows
)

select
    'corrected' as derivation,
    raw.source_name,
    raw.line,
    checked.row_key as image_key,
    checked.image_id,
    raw.fragment_id,
    raw.height as height_cm,
    raw.width as width_cm,
    raw.stated_leaf_width as stated_leaf_width_cm,
    raw.n_lines,
    raw.avg_line_height as line_height_cm,
    raw.avg_line_spacing as line_spacing_cm,
    raw.left_margin as left_margin_cm,
    raw.right_margin as right_margin_cm,
    raw.top_margin as top_margin_cm,
    raw.bottom_margin as bottom_margin_cm,
    coalesce(raw.written_width, width_cm - (left_margin_cm + right_margin_cm)) as written_width_cm,
    coalesce(raw.written_height, height_cm - (top_margin_cm + bottom_margin_cm)) as written_height_cm,
    raw.completeness,
    checked.is_bifolio,
    replace(raw.quality, ' ', '') as quality,
    coalesce(
        raw.height, raw.width, raw.n_lines, raw.avg_line_height, raw.avg_line_spacing, raw.left_margin,
        raw.right_margin, raw.top_margin, raw.bottom_margin, raw.written_width, raw.written_height,
        raw.completeness
    ) is not null
        or (raw.source_name, raw.line) in (select (source_name, line) from raw_extra_values) as in_pairs
from possible as raw
join stg_table_rows as checked on raw.source_name = checked.source_name and raw.line = checked.line
where checked.fault is null
