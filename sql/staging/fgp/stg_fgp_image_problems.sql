-- What keeps a line of IMAGES.TXT out of a derivation. One row per line with a problem.
-- Both derivations apply the thesis's filter, in which a missing value is less than any number.
-- Only `corrected` drops a faulty row: under `sas`, one lost row would shift every later pair.
with checked as (
    select
        line,
        fgpi_img_num,
        case
            when dpi >= 700 then 'DPI is 700 or more'
            when not coalesce(dpi > 0 or dpi_grid > 0, false)
                then 'neither DPI nor DPI_GRID is positive'
        end as exclusion,
        case
            when inv_id is null then 'INV_ID is missing'
            when fgpi_img_num is null then 'FGPI_IMG_NUM is missing'
            when least(left_mrgn, right_mrgn, top_mrgn, bottom_mrgn) < 0
                then 'a margin is negative'
            when least(height, width, n_lines, avg_line_h, avg_line_spac, completeness) < 0
                then 'a size, count or score is negative'
        end as fault
    from raw_fgp_images
),

repeated_ids as (
    select
        fgpi_img_num,
        min(line) as first_line
    from checked
    where exclusion is null and fault is null
    group by fgpi_img_num
    having count(*) > 1
)

select
    checked.line,       -- The line of IMAGES.TXT.
    checked.exclusion,  -- Why the thesis's filter drops it, completeness apart.
    coalesce(
        checked.fault,
        case
            when checked.exclusion is null
                then 'duplicate image id: line ' || repeated_ids.first_line || ' has it too'
        end
    ) as fault          -- What is wrong with it.
from checked
left join repeated_ids
    on checked.fgpi_img_num = repeated_ids.fgpi_img_num and checked.line > repeated_ids.first_line
where checked.exclusion is not null
    or checked.fault is not null
    or repeated_ids.first_line is not null
