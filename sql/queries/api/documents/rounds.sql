-- The history of one descriptor's selection.
select class_name, round, n_features, validation_rate, accepted
from document_rounds
where run_id = $run_id and descriptor = $descriptor
order by class_name, round
