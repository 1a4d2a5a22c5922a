-- The index: where each word stands. One row per place and reading of it.
-- Joins as written.
select
    spelled.word_number,  -- The word: see search_words.
    written.text_number,
    written.position      -- How many words into the text it stands, from 1.
from written_words as written
join spelled_words as spelled on written.word = spelled.word
order by spelled.word_number, written.text_number, written.position
