-- Every word of one batch of texts, as it is written. One row per place.
-- Not published.
-- View.
select
    text_number,
    unnest(words) as word,
    generate_subscripts(words, 1)::integer as position
from (
    select texts.text_number, fold_tokens(texts.text) as words
    from search_texts as texts
    join search_batches as batches on texts.text_number = batches.text_number
    where batches.batch = coalesce(getvariable('search_batch'), 0)
) as split
