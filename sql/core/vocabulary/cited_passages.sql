-- What the passage reader finds in the records. One row per record and run of text.
-- Not published.
-- Made in parts.
-- Filled from records.
-- Filled from record_items.
create table cited_passages (
    record_id varchar,      -- The record.
    item_number integer,    -- Its item in record_items, or 0 for the whole record.
    work varchar,           -- `Genesis`, `2 Samuel`, `Mishnah Shabbat`, `Babylonian Talmud Shabbat`, `Mishneh Torah Shabbat`.
    corpus varchar,         -- Bible, Mishnah, Tosefta, Babylonian Talmud, Jerusalem Talmud or Mishneh Torah.
    book varchar,           -- The book, tractate or section.
    first_chapter integer,  -- The chapter in which it starts; in the Babylonian Talmud, the folio.
    first_verse integer,    -- The verse or paragraph; 1 and 2 for a folio's sides. NULL for a whole chapter.
    last_chapter integer,   -- The chapter or folio in which it ends.
    last_verse integer,     -- The verse, paragraph or side at which it ends. NULL for a whole chapter.
    citation varchar,       -- The words that cite it.
    is_folio boolean,       -- Whether it is counted in folios and sides, and not in chapters and verses.
    passage varchar         -- The work and place in our own words, such as `Genesis 6:13–7:2`.
)
