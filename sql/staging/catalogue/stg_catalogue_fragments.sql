-- Catalogued fragments, with measurements parsed and the original text beside them. One row per classmark.
with read as (
    select
        fragment_id,
        regexp_matches(lower(coalesce(extent_text, '')), 'bifol') as is_bifolio,
        regexp_extract(lower(extent_text), '(\d+|one) ?(?:separate )?(?:lea[fv]|fol|ff\b)', 1) as leaves,
        regexp_extract(
            lower(concat_ws(' ', material, support_text, extent_text)),
            'paper|chart|vellum|parchment|perg|papyrus|cloth|leather|cardboard|mixed'
        ) as material
    from raw_tei_records
)

select
    r.fragment_id,                                      -- The normalised classmark.
    r.classmark,                                        -- The classmark as the catalogue writes it.
    r.collection,                                       -- The series that it belongs to.
    r.folder,                                           -- The folder or volume that holds it.
    r.shelf_position,                                   -- Its number in that folder.
    r.sort_key,                                         -- Sorts classmarks in shelf order.
    r.height_cm,                                        -- The height.
    r.width_cm,                                         -- The width, opened out.
    coalesce(
        r.stated_leaf_width_cm,
        case when read.is_bifolio and r.extent_text not ilike '%stub%' then r.width_cm / 2 end,
        r.width_cm
    ) as leaf_width_cm,                                 -- One leaf's width: as stated, or half a bifolium.
    r.n_lines,                                          -- Lines on the fuller side, or the middle of a range.
    r.n_lines_recto,                                    -- Lines on the recto, where counted apart.
    r.n_lines_verso,                                    -- Lines on the verso, where counted apart.
    r.n_lines_min,                                      -- The lowest count of lines stated.
    r.n_lines_max,                                      -- The highest count of lines stated.
    r.n_columns,                                        -- Columns of text.
    try_cast(replace(read.leaves, 'one', '1') as integer) as n_leaves,  -- Leaves under the classmark.
    case
        when read.is_bifolio or r.stated_leaf_width_cm is not null then true
        when r.extent_text is not null then false
    end as is_bifolio,                                  -- Whether it has conjoined leaves.
    case
        when read.material in ('parchment', 'perg') then 'vellum'
        when read.material = 'chart' then 'paper'
        else nullif(read.material, '')
    end as material,                                    -- paper, vellum, cloth and so on.
    r.language,                                         -- The languages, as written.
    nullif(trim(regexp_extract(r.language, '^[^;,(]*')), '') as main_language,  -- The first of them.
    r.condition,                                        -- The damage, as written.
    regexp_matches(lower(r.condition), '\btorn\b') as is_torn,  -- Whether it is called torn.
    r.title,                                            -- The catalogue's title.
    nullif(
        nullif(trim(regexp_extract(r.title, '^[^;:,(?]*')), ''), 'Genizah Fragment'
    ) as subject,                                       -- The first heading of the title.
    r.summary as description,                           -- The catalogue's summary.
    r.notes,                                            -- The cataloguer's notes, one a line.
    r.authors,                                          -- Authors, separated by semicolons.
    r.scribes,                                          -- Scribes, likewise.
    r.people,                                           -- Other people named, likewise.
    r.place,                                            -- The place of origin.
    r.date_text,                                        -- The date, as written.
    r.year_from,                                        -- The earliest year CE.
    r.year_to,                                          -- The latest year CE.
    r.height_text,                                      -- The height, as written.
    r.width_text,                                       -- The width, as written.
    r.extent_text,                                      -- The leaves, as written.
    r.layout_text,                                      -- The lines and columns, as written.
    r.support_text,                                     -- The material, as written.
    r.viewer_url,                                       -- The library's page for the fragment.
    r.image_url,                                        -- Its first photograph.
    r.file,                                             -- The record's file.
    r.line                                              -- The line on which the record starts.
from raw_tei_records as r
join read on read.fragment_id = r.fragment_id
