-- Photographs in the shape of measured_images. A fragment that FGP or the user has measured in
-- detail keeps those measurements. One row per photograph of any other fragment.
-- Not published.
with measured as (
    select fragment_id from stg_fgp_images where derivation = 'corrected'
    union all
    select fragment_id
    from stg_table_images
    where coalesce(avg_line_spac_in, avg_line_height_in, left_mrgn_in, top_mrgn_in) is not null
        or (source_name, line) in (select (source_name, line) from raw_extra_values)
)

select
    'corrected' as derivation,
    -1000000000 - row_number() over (order by photograph_id) as image_key,
    photograph_id as image_id,
    fragment_id,
    height_cm / 2.54 as height_in,
    width_cm / 2.54 as width_in,
    n_lines,
    line_height_cm / 2.54 as avg_line_height_in,
    line_spacing_cm / 2.54 as avg_line_spac_in,
    left_margin_cm / 2.54 as left_mrgn_in,
    right_margin_cm / 2.54 as right_mrgn_in,
    top_margin_cm / 2.54 as top_mrgn_in,
    bottom_margin_cm / 2.54 as bottom_mrgn_in,
    written_width_cm / 2.54 as width_written_in,
    written_height_cm / 2.54 as height_written_in,
    completeness,
    is_bifolio,
    quality,
    quality in ('good', 'noisy') as in_pairs
from photographs
anti join measured using (fragment_id)
where problem is null and not is_shared and not is_copy
