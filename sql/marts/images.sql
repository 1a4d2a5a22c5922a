-- The rows of image_measurements as the thesis has them, in inches. One row per image.
select
    image_id,
    fragment_id,
    inches(height_cm) as height_in,                  -- Its height, in inches.
    inches(width_cm) as width_in,                    -- Its width, in inches.
    n_lines,
    inches(line_height_cm) as avg_line_height_in,    -- The mean height of a line, in inches.
    inches(line_spacing_cm) as avg_line_spac_in,     -- The mean space between lines, in inches.
    inches(left_margin_cm) as left_mrgn_in,          -- The left margin, in inches.
    inches(right_margin_cm) as right_mrgn_in,        -- The right margin, in inches.
    inches(top_margin_cm) as top_mrgn_in,            -- The top margin, in inches.
    inches(bottom_margin_cm) as bottom_mrgn_in,      -- The bottom margin, in inches.
    inches(written_width_cm) as width_written_in,    -- The width less both margins, in inches.
    inches(written_height_cm) as height_written_in,  -- The height less both margins, in inches.
    completeness, is_bifolio, quality, in_pairs,
    inches(leaf_width_cm) as leaf_width_in           -- One leaf's width, in inches.
from image_measurements
