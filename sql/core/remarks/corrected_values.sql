-- What the corrections in force say. A value that nobody has corrected is NULL, and names that were removed are empty.
-- One row per corrected fragment.
with cells as (
    select
        fragment_id, place, field,
        case
            when field <> 'date' and json_exists(reading, 'no_' || field) then ''
            when field in ('authors', 'scribes', 'people', 'tags') then regexp_replace(value, '\s*\|\s*', '; ', 'g')
            else value
        end as value,
        json_transform(reading, '{
            "height_cm": "double", "width_cm": "double", "leaf_width_cm": "double", "is_bifolio": "boolean",
            "n_lines": "double", "n_columns": "integer", "year_from": "integer", "year_to": "integer",
            "material": "varchar", "language": "varchar", "line_height_cm": "double", "line_spacing_cm": "double",
            "left_margin_cm": "double", "right_margin_cm": "double", "top_margin_cm": "double", "bottom_margin_cm": "double",
            "written_width_cm": "double", "written_height_cm": "double", "completeness": "double"
        }') as numbers
    from resolved_remarks
    where is_in_force
),

latest as (
    select
        fragment_id,
        map_from_entries(list((field, value))) as typed,
        round(arg_max(numbers.height_cm, place), 2) as height_cm,
        round(arg_max(numbers.width_cm, place), 2) as width_cm,
        arg_max_null(numbers.leaf_width_cm, place) filter (numbers.width_cm is not null) as stated_leaf_width_cm,
        arg_max(numbers.is_bifolio, place) as is_bifolio,
        arg_max(numbers.n_lines, place) as n_lines,
        arg_max(field, place) filter (field in ('layout', 'n_lines')) = 'layout' as is_layout_last,
        arg_max(numbers.n_columns, place) as n_columns,
        max(numbers.year_from) as year_from,
        max(numbers.year_to) as year_to,
        max(numbers.material) as material,
        max(numbers.language) as language,
        max(numbers.line_height_cm) as line_height_cm,
        max(numbers.line_spacing_cm) as line_spacing_cm,
        max(numbers.left_margin_cm) as left_margin_cm,
        max(numbers.right_margin_cm) as right_margin_cm,
        max(numbers.top_margin_cm) as top_margin_cm,
        max(numbers.bottom_margin_cm) as bottom_margin_cm,
        max(numbers.written_width_cm) as written_width_cm,
        max(numbers.written_height_cm) as written_height_cm,
        max(numbers.completeness) as completeness
    from cells
    group by fragment_id
)

select
    c.fragment_id,
    c.height_cm,          -- The height.
    c.width_cm,           -- The width, opened out.
    case when c.width_cm is not null or c.is_bifolio is not null then round(leaf_width(
        coalesce(c.width_cm, f.width_cm), coalesce(c.is_bifolio, f.is_bifolio), c.stated_leaf_width_cm
    ), 2) end as leaf_width_cm,  -- One leaf's width: as stated, or half a bifolium.
    c.is_bifolio,         -- Whether it has conjoined leaves.
    c.n_lines,            -- Lines on the fuller side, or the middle of a range.
    c.n_columns,          -- Columns of writing.
    if(c.is_layout_last, c.typed['layout'], null) as layout_text,  -- The layout, as typed.
    c.material,           -- paper, vellum, cloth and so on.
    c.typed['material'] as support_text,      -- The material, as typed.
    c.language,           -- The languages.
    main_language(c.language) as main_language,  -- The first of them.
    c.typed['title'] as title,                -- The title.
    subject_of(c.typed['title']) as subject,  -- Its first heading.
    c.typed['description'] as description,    -- The summary of its contents.
    case when coalesce(c.typed['title'], c.typed['description']) is not null
        then genre_of(c.typed['title'], c.typed['description'])
    end as genre,         -- One of genres, if that title or description names one.
    c.typed['authors'] as authors,            -- The authors.
    c.typed['scribes'] as scribes,            -- The scribes.
    c.typed['people'] as people,              -- Other people that it names.
    c.typed['tags'] as tags,                  -- The tags.
    c.typed['place'] as place,                -- Where it was written.
    c.typed['date'] as date_text,             -- The date, as typed.
    c.year_from,          -- The earliest year CE. If date_text gives none, the fragment has none.
    c.year_to,            -- The latest year CE, likewise.
    c.line_height_cm,     -- The mean height of a line.
    c.line_spacing_cm,    -- The mean space between lines.
    c.left_margin_cm,     -- The left margin.
    c.right_margin_cm,    -- The right margin.
    c.top_margin_cm,      -- The top margin.
    c.bottom_margin_cm,   -- The bottom margin.
    c.written_width_cm,   -- The width of the writing.
    c.written_height_cm,  -- The height of the writing.
    c.completeness,       -- How much of the leaf survives, from 0 to 1.
    replace(c.typed['quality'], ' ', '') as quality  -- A label for its images' quality.
from latest as c
join source_fragments as f on c.fragment_id = f.fragment_id
order by c.fragment_id
