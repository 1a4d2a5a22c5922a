-- What the finder compares, apart from words. One row per image, in the order of images.sql.
-- Doubles are measures, compared by difference: sizes as logarithms, so that differences are ratios.
-- Any other type is a category. A column that the source lacks is left out by the finder.
with sizes as (
    select
        i.*,
        i.rowid as image_row,
        f.* exclude (fragment_id, n_lines, is_bifolio),
        coalesce(f.n_lines_max, i.n_lines) as most_lines
    from images as i
    join fragments as f on f.fragment_id = i.fragment_id
)

select
    ln(if(height_in > 0, height_in, null)) as height,
    ln(if(width_in > 0, width_in, null)) as width,
    ln(if(leaf_width_in > 0, leaf_width_in, null)) as leaf_width,
    ln(if(n_lines > 0, n_lines, null)) as lines,
    ln(if(n_lines_recto > 0, n_lines_recto, null)) as lines_on_recto,
    ln(if(n_lines_verso > 0, n_lines_verso, null)) as lines_on_verso,
    ln(if(n_lines_min > 0, n_lines_min / n_lines_max, null)) as evenness_of_sides,
    ln(if(height_in > 0 and most_lines > 0, height_in / most_lines, null)) as height_per_line,
    ln(if(avg_line_height_in > 0, avg_line_height_in, null)) as line_height,
    ln(if(avg_line_spac_in > 0, avg_line_spac_in, null)) as line_spacing,
    top_mrgn_in as top_margin,
    bottom_mrgn_in as bottom_margin,
    -- Left and right change places between recto and verso.
    least(left_mrgn_in, right_mrgn_in) as narrower_margin,
    greatest(left_mrgn_in, right_mrgn_in) as wider_margin,
    ln(if(width_written_in > 0, width_written_in, null)) as written_width,
    ln(if(height_written_in > 0, height_written_in, null)) as written_height,
    completeness,
    -- Which counts a record gives shows how the leaf was used: one side, both, or many pages.
    concat(
        height_in is null, n_lines is null, n_lines_recto is null, n_lines_verso is null, n_lines_min = n_lines_max
    ) as counts_given,
    is_bifolio,
    material,
    n_columns,
    is_torn,
    contains(layout_text, 'verso is blank') as verso_is_blank,
    main_language,
    subject
from sizes
order by md5(fragment_id), image_id, image_row
