-- The words that the texts have. One row per way of writing one.
-- Not published.
with counted as materialized (
    select word, fold_spelling(word) as spelling, count(*) as n_places
    from (select unnest(fold_tokens(text)) as word from search_contents) as words
    group by word
)

select word, spelling, n_places, (dense_rank() over (order by spelling))::integer as word_number
from counted
where spelling <> ''
