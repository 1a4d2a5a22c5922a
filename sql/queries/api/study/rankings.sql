-- The features as one method ranks them. One row per feature.
select feature, rank, mean_rank, std_rank, mean_score, std_score
from feature_rankings
where run_id = $run_id and method = $method
order by rank
