-- The features of one descriptor that a run and its controls chose.
select method, class_name, feature, name
from document_features
where run_id = $run_id and descriptor = $descriptor
order by method, class_name, feature
