-- The sources of this refresh. One row per source.
create table raw_sources (
    source_name varchar,  -- Its name: as set, or else as it calls itself, or its file's.
    position integer,     -- Its place among the sources, from 1.
    kind varchar,         -- The reader that it needs, such as tei or table.
    file varchar,         -- The name of its file or folder.
    is_own boolean,       -- Whether it is the user's own, and not one of the public sources.
    credit varchar,       -- Whose work it is.
    licence varchar,      -- The terms on which it may be used.
    date date             -- The day of its data, or else of its file.
)
