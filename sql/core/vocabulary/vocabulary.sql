-- Names and terms whose spellings no rule connects, and English words that no rule may touch.
-- One row per spelling.
with spellings as materialized (
    select kind, headword, word, fold_spelling(word) as spelling, fold_spelling(headword) as head from listed_words
)

select
    kind,
    headword,
    spelling,                                 -- The spelling, in lower case.
    fold_rules(spelling) as folded_spelling,  -- The same, after the rules of transliteration.
    fold_plain(head) || if(kind = 'english', '.', '') as word_key  -- What all its spellings share.
from spellings
order by kind, headword, word
