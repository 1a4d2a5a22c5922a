-- The word lists of genizah_mart/language/vocabulary. One row per spelling.
-- Not published.
create table listed_words (
    kind varchar,      -- people, places, terms or english.
    headword varchar,  -- The first spelling on its line.
    word varchar       -- The spelling, as listed.
)
