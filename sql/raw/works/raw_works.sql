-- The versions of works that were read. One row per file and work.
create table raw_works (
    source_name varchar,     -- The source.
    file varchar,            -- The file, or the member of an archive.
    work varchar,            -- Its name, spelt as in record_passages if a catalogue can cite it.
    corpus varchar,          -- As in record_passages; for a translation, that of the original. NULL if no catalogue's passage is numbered like it.
    book varchar,            -- As in record_passages, with the same exceptions.
    translates varchar,      -- For a Targum or Tafsir, the work that it renders verse by verse.
    version varchar,         -- The title of the edition, or else its file's name.
    licence varchar,         -- The terms that the file states.
    editor varchar,          -- The editor that the file names.
    url varchar,             -- Where the file says that its text comes from.
    numbering varchar,       -- `verse` for chapters and verses, `folio` for folios and sides, or `none` if lines were counted.
    priority double,         -- Sefaria's rank of the version, the highest first; -1 for a merged text.
    is_own_edition boolean   -- Whether it is a scholar's edition in plain text.
)
