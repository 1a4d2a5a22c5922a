-- A number for each word, in the order of the segments that first have them. One row per spelling.
-- Not published.
select
    min(segment) as segment,
    -- A Hebrew or Arabic word is numbered beside its forms with prefixes, since a search asks for them together.
    (row_number() over (order by min(spelled_words.segment), without_prefixes, spelling))::integer as word_number,
    spelling,
    -- A name has a capital nearly always, and an English word has no diacritics.
    regexp_full_match(spelling, '[a-z]+') and sum(n_lower_case) > 0.05 * sum(n_places) as is_ordinary
from spelled_words
group by spelling, without_prefixes
