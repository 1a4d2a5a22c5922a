-- A user's own table of measurements, under our names. One row per line that could be split.
create table raw_table_rows (
    file varchar,              -- The file's name.
    line bigint,               -- The line in that file, from 1.
    fragment_id varchar,       -- The fragment's id as given, or its normalised classmark.
    classmark varchar,         -- Its classmark as written.
    collection varchar,        -- The series that the classmark belongs to.
    folder varchar,            -- The folder or volume that holds it.
    shelf_position bigint,     -- Its number in that folder.
    sort_key varchar,          -- Sorts classmarks in shelf order.
    image_id varchar,          -- The image, if the table names images.
    height double,             -- The height, in its column's unit.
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
    quality varchar            -- A label for the quality of the measurement.
)
