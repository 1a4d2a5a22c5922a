-- The text of each version of a work. One row per file, work and verse.
create table raw_work_verses (
    source_name varchar,  -- The source.
    file varchar,         -- The file, or the member of an archive.
    work varchar,         -- As in raw_works.
    chapter integer,      -- The chapter or folio.
    verse integer,        -- The verse or paragraph; 1 and 2 for a folio's sides.
    text varchar          -- Its words, without points, markup, footnotes or citations.
)
