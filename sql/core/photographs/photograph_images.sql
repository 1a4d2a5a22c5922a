-- Photographs in the shape of measured_images. A fragment that FGP or the user has measured in
-- detail keeps those measurements. One row per photograph of any other fragment.
-- Not published.
with measured as (
    select fragment_id from stg_fgp_images where derivation = 'corrected'
    union all
    select fragment_id
    from stg_table_images
    where coalesce(line_spacing_cm, line_height_cm, left_margin_cm, top_margin_cm) is not null
        or (source_name, line) in (select (source_name, line) from raw_extra_values)
)

select
    'corrected' as derivation,
    -1000000000 - row_number() over (order by photograph_id) as image_key,
    photograph_id as image_id,
    fragment_id, height_cm, width_cm, n_lines, line_height_cm, line_spacing_cm, left_margin_cm, right_margin_cm,
    top_margin_cm, bottom_margin_cm, written_width_cm, written_height_cm, completeness, is_bifolio, quality,
    quality in ('good', 'noisy') as in_pairs
from photographs
anti join measured using (fragment_id)
where problem is null and not is_shared and not is_copy
