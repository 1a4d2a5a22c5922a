-- What a run suggested for some fragments. One row per fragment and candidate.
select
    run_id, fragment_id, candidate_id, scope, rank, overall_rank, pair, score::double as score, weight::double as weight,
    image_id, candidate_image_id, record_id, candidate_record_id,
    is_copied, is_thin, is_circumstantial, is_retold, repeats_passage, relation, promise::double as promise
from candidate_history
where run_id = $run_id and scope = $scope and fragment_id in (select unnest($members::varchar[]))
