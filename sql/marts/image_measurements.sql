-- Measured images under the mart's derivation, in centimetres. One row per image; catalogues give a fragment one.
select
    image_id, fragment_id, height_cm, width_cm, leaf_width_cm, n_lines, line_height_cm, line_spacing_cm,
    left_margin_cm, right_margin_cm, top_margin_cm, bottom_margin_cm, written_width_cm, written_height_cm,
    completeness, is_bifolio, quality, in_pairs
from measured_images
where derivation = (select derivation from build_settings)
