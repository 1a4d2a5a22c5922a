-- TEI manuscript descriptions, or their parts, with the original text beside each number.
-- One row per classmark.
create table raw_tei_records (
    file varchar,                 -- The file, or the member of an archive.
    line bigint,                  -- The line on which the description starts.
    fragment_id varchar,          -- The normalised classmark.
    classmark varchar,            -- The classmark as written.
    collection varchar,           -- The series that the classmark belongs to.
    folder varchar,               -- The folder or volume that holds the fragment.
    shelf_position bigint,        -- The fragment's number in that folder.
    sort_key varchar,             -- Sorts classmarks in shelf order.
    title varchar,                -- The titles of its items.
    summary varchar,              -- The summary of its contents.
    notes varchar,                -- The cataloguer's notes, one a line.
    language varchar,             -- The statement of languages.
    material varchar,             -- The material attribute.
    support_text varchar,         -- The material, as written.
    extent_text varchar,          -- The leaves, as written.
    condition varchar,            -- The statement of damage.
    height_cm double,             -- The height.
    width_cm double,              -- The width, opened out.
    stated_leaf_width_cm double,  -- One leaf's width, where stated.
    height_text varchar,          -- The height, as written.
    width_text varchar,           -- The width, as written.
    n_lines double,               -- Lines on the fuller side, or the middle of a range.
    n_lines_recto integer,        -- Lines on the recto, where counted apart.
    n_lines_verso integer,        -- Lines on the verso, where counted apart.
    n_lines_min integer,          -- The lowest count of lines stated.
    n_lines_max integer,          -- The highest count of lines stated.
    n_columns integer,            -- Columns of text.
    layout_text varchar,          -- The lines and columns, as written.
    year_from integer,            -- The earliest year CE.
    year_to integer,              -- The latest year CE.
    date_text varchar,            -- The date, as written.
    place varchar,                -- The place of origin.
    authors varchar,              -- Authors, separated by semicolons.
    scribes varchar,              -- Scribes, likewise.
    people varchar,               -- Other people named, likewise.
    viewer_url varchar,           -- The library's page for the fragment.
    image_url varchar             -- Its first photograph.
)
