-- Input that a reader had to refuse, or of which it lost a cell. One row per line or record.
create table raw_unreadable_rows (
    source_name varchar,  -- The source.
    source varchar,       -- The kind of input.
    file varchar,         -- The file, or the member of an archive.
    line bigint,          -- The line in that file, from 1.
    reason varchar,       -- What is wrong, and how to mend it.
    content varchar       -- The start of the text as found.
)
