-- Links stated in notes, summaries, msFrags and PGP's shelfmarks. One row per statement and cited fragment.
create table raw_catalogue_links (
    source varchar,             -- note, summary, msFrag or pgp.
    file varchar,               -- The file, or the member of an archive.
    line bigint,                -- The line in that file, from 1.
    fragment_id varchar,        -- The fragment whose record makes the statement.
    other_fragment_id varchar,  -- The fragment that it cites.
    kind varchar,               -- join, uncertain, scribe, denial, or associated for a bare list.
    sentence varchar            -- The words that state the link.
)
