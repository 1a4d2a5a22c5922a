-- What each threshold gives per 1,000 test pairs, when a false join costs $cost missed ones.
-- One row per classifier and threshold.
with curves as (
    select *, 1000 / (true_positives + false_positives + false_negatives + true_negatives) as per_1000
    from threshold_curves
    where run_id = $run_id
)

select
    classifier, threshold,
    true_positives / nullif(true_positives + false_positives, 0) as precision,
    true_positives / nullif(true_positives + false_negatives, 0) as recall,
    per_1000 * true_positives as found,
    per_1000 * false_positives as mistaken,
    per_1000 * false_negatives as missed,
    per_1000 * ($cost * false_positives + false_negatives) as cost
from curves
order by classifier, threshold
