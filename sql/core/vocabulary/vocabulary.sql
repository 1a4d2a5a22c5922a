-- Names and terms whose spellings no rule connects, and English words that no rule may touch.
-- One row per spelling.
select
    kind,
    headword,
    fold_spelling(word) as spelling,                     -- The spelling, in lower case.
    fold_rules(fold_spelling(word)) as folded_spelling,  -- The same, after the rules of transliteration.
    fold_plain(fold_spelling(headword)) || if(kind = 'english', '.', '') as word_key  -- What all its spellings share.
from listed_words
order by kind, headword, word
