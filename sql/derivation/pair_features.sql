-- The 14 features of the thesis's Table 5.1. One row per row of pair_rows.
-- This is their one definition: the finder runs this file on its own candidate pairs.
-- View.
with differences as (
    -- Floating point makes equal differences unequal, so they are rounded. Nine places of
    -- centimetres hold seven of inches.
    select
        pair_rows.derivation,
        a.image_id as image_id_1,
        b.image_id as image_id_2,
        a.fragment_id as fragment_id_1,
        b.fragment_id as fragment_id_2,
        pair_rows.is_join,
        round(abs(a.line_height_cm - b.line_height_cm), 9) as line_height_cm,
        round(abs(a.line_spacing_cm - b.line_spacing_cm), 9) as line_spacing_cm,
        round(abs(a.top_margin_cm - b.top_margin_cm), 9) as top_margin_cm,
        round(abs(a.bottom_margin_cm - b.bottom_margin_cm), 9) as bottom_margin_cm,
        round(abs(a.left_margin_cm - b.left_margin_cm), 9) as left_margin_cm,
        round(abs(a.right_margin_cm - b.right_margin_cm), 9) as right_margin_cm,
        round(abs(a.height_cm - b.height_cm), 9) as height_cm,
        round(abs(a.width_cm - b.width_cm), 9) as width_cm,
        round(abs(a.written_width_cm - b.written_width_cm), 9) as written_width_cm,
        round(abs(a.written_height_cm - b.written_height_cm), 9) as written_height_cm,
        round(abs(a.n_lines - b.n_lines), 9) as n_lines,
        round(a.completeness * b.completeness, 12) as completeness,
        a.is_bifolio = b.is_bifolio as same_form,
        greatest(a.quality, b.quality) || '-' || least(a.quality, b.quality) as qualities
    from pair_rows
    join measured_images as a on pair_rows.derivation = a.derivation and pair_rows.image_key_1 = a.image_key
    join measured_images as b on pair_rows.derivation = b.derivation and pair_rows.image_key_2 = b.image_key
)

select
    derivation,
    image_id_1,     -- The first image.
    image_id_2,     -- The second image.
    fragment_id_1,  -- The first image's fragment.
    fragment_id_2,  -- The second image's fragment.
    is_join,
    inches(line_height_cm) as avg_line_height_diff,    -- The difference in line height, in inches.
    inches(line_spacing_cm) as avg_line_spac_diff,     -- The difference in line spacing, in inches.
    inches(top_margin_cm) as top_mrgn_diff,            -- The difference in top margin, in inches.
    inches(bottom_margin_cm) as bottom_mrgn_diff,      -- The difference in bottom margin, in inches.
    inches(left_margin_cm) as left_mrgn_diff,          -- The difference in left margin, in inches.
    inches(right_margin_cm) as right_mrgn_diff,        -- The difference in right margin, in inches.
    inches(height_cm) as height_diff,                  -- The difference in height, in inches.
    inches(width_cm) as width_diff,                    -- The difference in width, in inches.
    inches(written_width_cm) as width_written_diff,    -- The difference in written width, in inches.
    inches(written_height_cm) as height_written_diff,  -- The difference in written height, in inches.
    n_lines as n_lines_diff,                           -- The difference in the number of lines.
    completeness as completeness_calc,                 -- The product of the completeness scores.
    same_form::integer as bifolio,                     -- 1 if both or neither are bifolia, else 0.
    qualities as qty_conc                              -- Both quality labels, the greater first.
from differences
