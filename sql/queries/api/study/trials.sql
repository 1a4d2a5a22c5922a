-- One experiment of a study. One row per trial.
select
    subset, classifier, weighting, n_repeats, accuracy, baseline_accuracy, precision, recall,
    average_precision, real_precision, train_seconds, n_rules
from evaluation_summary
where run_id = $run_id and experiment = $experiment
order by subset, classifier, weighting
