-- The tests of one model's rules, in their order. One row per rule and test.
select rule_number, feature, operator, threshold, level
from rule_conditions
where run_id = $run_id and classifier = $classifier and subset = $subset
order by rule_number, position
