-- What is wrong in catalogue input that could be read. One row per line of a record, or PGP row.
create table raw_catalogue_problems (
    source varchar,  -- tei or pgp.
    file varchar,    -- The file, or the member of an archive.
    line bigint,     -- The line in that file, from 1.
    reason varchar,  -- What is wrong, and so was not used.
    content varchar  -- The text as found.
)
