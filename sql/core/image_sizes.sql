-- The size of each fragment's largest image, from the sources that have images and no records.
-- One row per fragment.
-- Not published.
select
    fragment_id,
    min(source_name) as source,
    round(max(height_cm), 2) as height_cm,
    round(max(width_cm), 2) as width_cm,
    round(max(leaf_width(width_cm, is_bifolio, null)), 2) as leaf_width_cm,
    max(n_lines) as n_lines,
    bool_or(is_bifolio) as is_bifolio
from stg_fgp_images
where derivation = (select derivation from build_settings)
group by fragment_id
