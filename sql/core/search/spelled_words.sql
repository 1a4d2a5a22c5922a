-- The words that the texts have. One row per way of writing one.
-- Not published.
-- No word has a space, and splitting at those is much quicker than finding the words.
with chunks as materialized (
    select chunk, count(*) as n_places
    from (select unnest(string_split(replace(text, chr(10), ' '), ' ')) as chunk from search_contents) as split
    group by chunk
),

counted as materialized (
    select word, fold_spelling(word) as spelling, sum(n_places)::bigint as n_places
    from (select unnest(fold_tokens(chunk)) as word, n_places from chunks) as words
    group by word
)

select word, spelling, n_places, (dense_rank() over (order by spelling))::integer as word_number
from counted
where spelling <> ''
