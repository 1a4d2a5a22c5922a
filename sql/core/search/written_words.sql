-- Every word of one batch of texts, as it is written. One row per place.
-- Not published.
-- View.
select
    text_number,
    unnest(words) as word,
    generate_subscripts(words, 1)::integer as position
from (
    select texts.text_number, fold_tokens(contents.text) as words
    from search_contents as contents
    join search_batches as texts on contents.kind = texts.kind and contents.id = texts.id
    where texts.batch = coalesce(getvariable('search_batch'), 0)
) as split
