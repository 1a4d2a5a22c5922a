-- Before format 3, images were kept only in inches.
insert into image_measurements by name
select
    image_id, fragment_id, n_lines, completeness, is_bifolio, quality, in_pairs,
    height_in * cm_per_inch() as height_cm,
    width_in * cm_per_inch() as width_cm,
    leaf_width_in * cm_per_inch() as leaf_width_cm,
    avg_line_height_in * cm_per_inch() as line_height_cm,
    avg_line_spac_in * cm_per_inch() as line_spacing_cm,
    left_mrgn_in * cm_per_inch() as left_margin_cm,
    right_mrgn_in * cm_per_inch() as right_margin_cm,
    top_mrgn_in * cm_per_inch() as top_margin_cm,
    bottom_mrgn_in * cm_per_inch() as bottom_margin_cm,
    width_written_in * cm_per_inch() as written_width_cm,
    height_written_in * cm_per_inch() as written_height_cm
from images
