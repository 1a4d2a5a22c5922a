-- Links that records state. One row per statement and cited fragment.
create table raw_links (
    source_name varchar,        -- The source.
    source varchar,             -- Where in it: note, summary, msFrag, pgp or table.
    file varchar,               -- The file, or the member of an archive.
    line bigint,                -- The line in that file, from 1.
    fragment_id varchar,        -- The fragment whose record makes the statement.
    other_fragment_id varchar,  -- The classmark that it cites, normalised; or in a mention, a PGPID.
    kind varchar,               -- join, uncertain, scribe, denial, mention, or associated for a bare list.
    sentence varchar,           -- The words that state the link.
    relation varchar            -- sheet, codex or related, if those words say which.
)
