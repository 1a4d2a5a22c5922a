-- The key of each of `given` words. One row per row of it, in order.
with spellings as materialized (
    select position, fold_spelling(text) as spelled from given
)

select fold_key(spelled, folded) as word_key
from (select position, spelled, fold_rules(spelled) as folded from spellings) as words
order by position
