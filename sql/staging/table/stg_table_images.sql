-- A mapped table's measurements, in inches. One row per usable line.
with possible as (
    select
        line,
        fragment_id,
        quality,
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
    raw.line as image_key,
    checked.image_id,
    raw.fragment_id,
    raw.height / per_inch.height as height_in,
    raw.width / per_inch.width as width_in,
    raw.n_lines,
    raw.avg_line_height / per_inch.avg_line_height as avg_line_height_in,
    raw.avg_line_spacing / per_inch.avg_line_spacing as avg_line_spac_in,
    raw.left_margin / per_inch.left_margin as left_mrgn_in,
    raw.right_margin / per_inch.right_margin as right_mrgn_in,
    raw.top_margin / per_inch.top_margin as top_mrgn_in,
    raw.bottom_margin / per_inch.bottom_margin as bottom_mrgn_in,
    coalesce(
        raw.written_width / per_inch.written_width, width_in - (left_mrgn_in + right_mrgn_in)
    ) as width_written_in,
    coalesce(
        raw.written_height / per_inch.written_height, height_in - (top_mrgn_in + bottom_mrgn_in)
    ) as height_written_in,
    raw.completeness,
    checked.is_bifolio,
    case
        when (select count(quality) from raw_table_rows) > 0
            then replace(coalesce(raw.quality, ''), ' ', '')
    end as quality,
    true as in_pairs
from possible as raw
join stg_table_rows as checked on raw.line = checked.line
cross join raw_table_units as per_inch
where checked.fault is null
