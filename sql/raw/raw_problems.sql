-- What is wrong within records that could be read. One row per line of a record, or row of a table.
create table raw_problems (
    source_name varchar,  -- The source.
    source varchar,       -- The kind of input.
    file varchar,         -- The file, or the member of an archive.
    line bigint,          -- The line in that file, from 1.
    reason varchar,       -- What is wrong, and so was not used.
    content varchar       -- The text as found.
)
