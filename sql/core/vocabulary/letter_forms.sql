-- How search and the finder read letters, from genizah_mart/texts/letter_forms.py.
-- One row per Arabic letter, and per character that is not read as itself.
create table letter_forms (
    written varchar,   -- The character.
    letters varchar,   -- The letters that it stands for. A point stands for none.
    in_hebrew varchar  -- For a letter of the Arabic alphabet, the Hebrew letter that Judaeo-Arabic writes.
)
