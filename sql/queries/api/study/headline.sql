-- A run's main results, in per cent. One row per classifier.
select
    classifier,
    round(100 * accuracy, 2) as accuracy,
    round(100 * baseline_accuracy, 2) as never_a_join,
    round(100 * precision, 1) as precision,
    round(100 * recall, 1) as recall,
    round(100 * average_precision, 1) as average_precision,
    round(100 * real_precision, 4) as real_precision
from evaluation_summary
where run_id = $run_id and experiment = 'comparison' and subset = 'all'
order by accuracy desc, classifier
