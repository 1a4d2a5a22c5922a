-- A run's scores in per cent, with the changes that the paper reports. Classes follow their total.
select
    split,
    descriptor,
    stage,
    class_name,
    n_tested,
    n_all,
    round(n_selected, 1) as n_selected,
    round(100 * (n_selected / n_all - 1), 1) as features_change,
    round(100 * accuracy_all, 2) as all_features,
    round(100 * accuracy_selected, 2) as selected,
    round(100 * (accuracy_selected - accuracy_all), 2) as change,
    round(100 * accuracy_random, 2) as random,
    round(100 * accuracy_information, 2) as mutual_information
from document_scores
where run_id = $run_id
order by rowid
