-- Users' own tables, under our names. One row per line that could be split.
create table raw_table_rows (
    source_name varchar,       -- The source.
    file varchar,              -- The file's name.
    line bigint,               -- The line in that file, from 1.
    fragment_id varchar,       -- The fragment's id as given, or its normalised classmark.
    classmark varchar,         -- Its classmark as written.
    image_id varchar,          -- The image, if the table names images.
    height double,             -- The height, in centimetres.
    width double,              -- The width, likewise.
    avg_line_height double,    -- The mean height of a line, likewise.
    avg_line_spacing double,   -- The mean spacing of lines, likewise.
    left_margin double,        -- The left margin, likewise.
    right_margin double,       -- The right margin, likewise.
    top_margin double,         -- The top margin, likewise.
    bottom_margin double,      -- The bottom margin, likewise.
    written_height double,     -- The height of the writing, likewise.
    written_width double,      -- The width of the writing, likewise.
    n_lines double,            -- Lines of text.
    completeness double,       -- How much of the leaf is left; 1 is intact.
    bifolio varchar,           -- Whether it is a bifolio, as written.
    quality varchar,           -- A label for the quality of the measurement.
    stated_leaf_width double,  -- One leaf's width, in centimetres, where stated.
    n_columns integer,         -- Columns of text.
    layout varchar,            -- The lines and columns, as written.
    title varchar,             -- Its title.
    description varchar,       -- The summary of its contents.
    material varchar,          -- The material, as written.
    language varchar,          -- The languages.
    date varchar,              -- The date, as written.
    year_from integer,         -- The earliest year CE.
    year_to integer,           -- The latest year CE.
    place varchar,             -- The place of origin.
    authors varchar,           -- Authors, separated by semicolons.
    scribes varchar,           -- Scribes, likewise.
    people varchar,            -- Other people named, likewise.
    tags varchar               -- Subject headings, likewise.
)
