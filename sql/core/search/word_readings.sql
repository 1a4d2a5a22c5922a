-- The numbers of the words as which each written word is read. One row per segment, word and reading.
-- Not published.
-- View.
select spelled.segment, spelled.word, numbered.word_number
from spelled_words as spelled
join numbered_words as numbered on spelled.spelling = numbered.spelling
