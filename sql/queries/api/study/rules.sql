-- The rules of one model, in its order. One row per rule.
select
    rule_number, rule, predicts_join, covered, wrong, condition_sql,
    1 - wrong / nullif(covered, 0) as share_right
from rules
where run_id = $run_id and classifier = $classifier and subset = $subset
order by rule_number
