-- A run's scores, in the order in which they were measured.
select
    split,
    descriptor,
    stage,
    class_name,
    n_tested,
    n_all,
    n_selected,
    1 - n_selected / n_all as share_dropped,
    accuracy_all,
    accuracy_selected,
    accuracy_random,
    accuracy_information
from document_scores
where run_id = $run_id
order by rowid
