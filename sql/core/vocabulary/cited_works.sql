-- The works whose passages are read in catalogues, from genizah_mart/language/vocabulary/books.txt.
-- One row per work.
create table cited_works (
    work varchar,       -- As in record_passages.
    corpus varchar,     -- Likewise.
    position integer,   -- Its place in the usual order, corpus by corpus.
    n_chapters integer  -- Its chapters. NULL for the Tosefta and the Talmuds.
)
