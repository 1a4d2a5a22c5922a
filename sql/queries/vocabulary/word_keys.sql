-- The key of each of `given` words. One row per row of it, in order.
select fold_key(spelled, fold_rules(spelled)) as word_key
from (select position, fold_spelling(text) as spelled from given) as words
order by position
