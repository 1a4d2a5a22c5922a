-- The models whose rules were kept. One row per model.
select classifier, subset, model_text
from models
where run_id = $run_id
order by subset <> 'all', subset, classifier
