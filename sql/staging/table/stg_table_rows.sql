-- Each line of a mapped table with its image's id, and what is wrong with it. One row per line.
-- A row of totals is left out.
with checked as (
    select
        line,
        fragment_id,
        image_id,
        try_cast(bifolio as boolean) as is_bifolio,
        coalesce(upper(fragment_id) in ('TOTAL', 'TOTALS', 'SUM', 'AVERAGE', 'MEAN'), false)
            as is_total,
        case when fragment_id is null then 'the fragment has no id or usable classmark' end as fault,
        nullif(concat_ws(
            '; ',
            case when least(height, width) <= 0 then 'a size is not positive, and counts as missing' end,
            case
                when least(
                    left_margin, right_margin, top_margin, bottom_margin, written_height,
                    written_width, n_lines, avg_line_height, avg_line_spacing, completeness
                ) < 0 then 'a length, count or score is negative, and counts as missing'
            end,
            case when is_bifolio is null then 'bifolio is neither yes nor no: ' || bifolio end
        ), '') as lost_values
    from raw_table_rows
),

named as (
    select
        line,
        is_bifolio,
        fault,
        lost_values,
        coalesce(
            image_id, fragment_id || '#' || row_number() over (partition by fragment_id order by line)
        ) as image_id
    from checked
    where not is_total
),

first_uses as (
    select image_id, min(line) as first_line from named where fault is null group by image_id
)

select
    named.line,        -- The line of the table.
    named.image_id,    -- As given, or else the fragment's id, "#" and the row's number within it.
    named.is_bifolio,  -- Whether it is a bifolio.
    named.lost_values,  -- Which of its values are impossible.
    coalesce(
        named.fault,
        case
            when named.line > first_uses.first_line
                then 'duplicate image id: line ' || first_uses.first_line || ' has it too'
        end
    ) as fault         -- Why the line is not used.
from named
left join first_uses on named.image_id = first_uses.image_id
