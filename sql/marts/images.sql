-- Measured images under the mart's derivation. One row per image; catalogues give a fragment one.
select
    image_id, fragment_id, height_in, width_in, n_lines, avg_line_height_in, avg_line_spac_in,
    left_mrgn_in, right_mrgn_in, top_mrgn_in, bottom_mrgn_in, width_written_in, height_written_in,
    completeness, is_bifolio, quality, in_pairs, leaf_width_in
from measured_images
where derivation = (select derivation from build_settings)
