-- What catalogues say, with the original text beside each number. One row per source and record.
create table raw_records (
    source_name varchar,          -- The source.
    record_key varchar,           -- The record, within its source.
    file varchar,                 -- The file, or the member of an archive.
    line bigint,                  -- The line on which the record starts.
    title varchar,                -- The titles of its items.
    description varchar,          -- The summary of its contents.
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
    tags varchar,                 -- Subject headings, separated by semicolons.
    url varchar,                  -- The record's own page.
    viewer_url varchar,           -- The library's page for the fragment.
    image_url varchar             -- Its first photograph.
)
