-- The names by which a search may ask for a book. One row per name and work.
-- Not published.
-- Filled from records.
create table listed_books (
    name_key varchar,     -- Its words' keys, perhaps after those of a corpus.
    corpus varchar,       -- As in record_passages.
    book varchar,         -- As in record_passages.
    last_chapter integer  -- The highest chapter or folio that it may have.
)
