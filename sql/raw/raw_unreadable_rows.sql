-- Input that a reader could not read, in whole or in part. One row per line or record.
create table raw_unreadable_rows (
    source varchar,  -- The kind of input: images, joins, tei, pgp or table.
    file varchar,    -- The file, or the member of an archive.
    line bigint,     -- The line in that file, from 1.
    reason varchar,  -- What is wrong, and how to mend it.
    content varchar  -- The start of the text as found.
)
