-- Each line of a mapped table with its image's id, and what is wrong with it. One row per line.
-- A row of totals is left out.
with checked as (
    select
        source_name,
        line,
        (sources.position::bigint << 32) + line as row_key,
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
            case when is_bifolio is null then 'bifolio is neither yes nor no: ' || bifolio end,
            case when completeness > 1 then 'completeness is above 1, though it is a share: ' || completeness end,
            case when materials(material) = [] then 'the material is none that is known, such as paper or vellum: ' || material end
        ), '') as lost_values
    from raw_table_rows
    join raw_sources as sources using (source_name)
),

numbered as (
    select
        * exclude (image_id),
        coalesce(
            image_id, fragment_id || '#' || row_number() over (partition by fragment_id order by row_key)
        ) as image_id
    from checked
    where not is_total
),

-- Two sources may each number their images from 1.
named as (
    select
        * exclude (image_id),
        case
            when source_name <> arg_min(source_name, row_key) over (partition by image_id)
                or image_id in (select fgpi_img_num from raw_fgp_images)
                then source_name || ':' || image_id
            else image_id
        end as image_id
    from numbered
),

first_uses as (
    select image_id, min(line) as first_line from named where fault is null group by image_id
)

select
    named.source_name,
    named.line,         -- The line of the table.
    named.row_key,      -- The row's number among all sources.
    named.image_id,     -- As given, or else the fragment's id, "#" and the row's number within it.
    named.is_bifolio,   -- Whether it is a bifolio.
    named.lost_values,  -- Which of its values are impossible.
    coalesce(
        named.fault,
        case
            when named.line > first_uses.first_line
                then 'duplicate image id: line ' || first_uses.first_line || ' has it too'
        end
    ) as fault          -- Why the line is not used.
from named
left join first_uses on named.image_id = first_uses.image_id
