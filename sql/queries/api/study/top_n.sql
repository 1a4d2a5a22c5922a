-- C4.5 on the best n features. One row per n.
select
    s.n_features, s.features[s.n_features] as feature,
    e.accuracy, e.baseline_accuracy, e.precision, e.recall, e.average_precision, e.n_rules
from evaluation_summary as e
join feature_subsets as s on e.run_id = s.run_id and e.subset = s.subset
where e.run_id = $run_id and e.experiment = 'top_n'
order by s.n_features
