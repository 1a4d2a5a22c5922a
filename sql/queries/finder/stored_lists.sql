-- What a run suggested for some fragments. One row per fragment and candidate.
select * replace (score::double as score, weight::double as weight)
from candidate_history
where run_id = $run_id and scope = $scope and fragment_id in (select unnest($members::varchar[]))
