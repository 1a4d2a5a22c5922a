-- The 14 features of the thesis's Table 5.1. One row per row of pair_rows.
-- This is their one definition: the finder runs this file on its own candidate pairs.
-- View.
with steps as (
    -- Floating point makes equal differences unequal, so lengths are counted in whole steps of
    -- 1e-9 cm. Decimal centimetres lie on these, and decimal inches on every 254th.
    select
        pair_rows.derivation,
        a.image_id as image_id_1,
        b.image_id as image_id_2,
        a.fragment_id as fragment_id_1,
        b.fragment_id as fragment_id_2,
        pair_rows.is_join,
        round(abs(a.avg_line_height_in - b.avg_line_height_in) * 2.54e9) as avg_line_height,
        round(abs(a.avg_line_spac_in - b.avg_line_spac_in) * 2.54e9) as avg_line_spac,
        round(abs(a.top_mrgn_in - b.top_mrgn_in) * 2.54e9) as top_mrgn,
        round(abs(a.bottom_mrgn_in - b.bottom_mrgn_in) * 2.54e9) as bottom_mrgn,
        round(abs(a.left_mrgn_in - b.left_mrgn_in) * 2.54e9) as left_mrgn,
        round(abs(a.right_mrgn_in - b.right_mrgn_in) * 2.54e9) as right_mrgn,
        round(abs(a.height_in - b.height_in) * 2.54e9) as height,
        round(abs(a.width_in - b.width_in) * 2.54e9) as width,
        round(abs(a.width_written_in - b.width_written_in) * 2.54e9) as width_written,
        round(abs(a.height_written_in - b.height_written_in) * 2.54e9) as height_written,
        round(abs(a.n_lines - b.n_lines) * 1e9) as n_lines,
        round(a.completeness * b.completeness * 1e12) as completeness,
        a.is_bifolio = b.is_bifolio as same_form,
        greatest(a.quality, b.quality) || '-' || least(a.quality, b.quality) as qualities
    from pair_rows
    join measured_images as a on pair_rows.derivation = a.derivation and pair_rows.image_key_1 = a.image_key
    join measured_images as b on pair_rows.derivation = b.derivation and pair_rows.image_key_2 = b.image_key
)

-- A length becomes the very double that its limit would be typed as: 0.3 inches, or 0.5 / 2.54.
select
    derivation,
    image_id_1,     -- The first image.
    image_id_2,     -- The second image.
    fragment_id_1,  -- The first image's fragment.
    fragment_id_2,  -- The second image's fragment.
    is_join,
    if(avg_line_height / 254 = trunc(avg_line_height / 254), avg_line_height / 2.54e9, avg_line_height / 1e9 / 2.54)
        as avg_line_height_diff,  -- The difference in line height, in inches.
    if(avg_line_spac / 254 = trunc(avg_line_spac / 254), avg_line_spac / 2.54e9, avg_line_spac / 1e9 / 2.54)
        as avg_line_spac_diff,  -- The difference in line spacing, in inches.
    if(top_mrgn / 254 = trunc(top_mrgn / 254), top_mrgn / 2.54e9, top_mrgn / 1e9 / 2.54)
        as top_mrgn_diff,  -- The difference in top margin, in inches.
    if(bottom_mrgn / 254 = trunc(bottom_mrgn / 254), bottom_mrgn / 2.54e9, bottom_mrgn / 1e9 / 2.54)
        as bottom_mrgn_diff,  -- The difference in bottom margin, in inches.
    if(left_mrgn / 254 = trunc(left_mrgn / 254), left_mrgn / 2.54e9, left_mrgn / 1e9 / 2.54)
        as left_mrgn_diff,  -- The difference in left margin, in inches.
    if(right_mrgn / 254 = trunc(right_mrgn / 254), right_mrgn / 2.54e9, right_mrgn / 1e9 / 2.54)
        as right_mrgn_diff,  -- The difference in right margin, in inches.
    if(height / 254 = trunc(height / 254), height / 2.54e9, height / 1e9 / 2.54)
        as height_diff,  -- The difference in height, in inches.
    if(width / 254 = trunc(width / 254), width / 2.54e9, width / 1e9 / 2.54)
        as width_diff,  -- The difference in width, in inches.
    if(width_written / 254 = trunc(width_written / 254), width_written / 2.54e9, width_written / 1e9 / 2.54)
        as width_written_diff,  -- The difference in written width, in inches.
    if(height_written / 254 = trunc(height_written / 254), height_written / 2.54e9, height_written / 1e9 / 2.54)
        as height_written_diff,  -- The difference in written height, in inches.
    n_lines / 1e9 as n_lines_diff,             -- The difference in the number of lines.
    completeness / 1e12 as completeness_calc,  -- The product of the completeness scores.
    same_form::integer as bifolio,             -- 1 if both or neither are bifolia, else 0.
    qualities as qty_conc                      -- Both quality labels, the greater first.
from steps
