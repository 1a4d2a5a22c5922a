-- How far each search falls from the exhaustive one. One row per search.
select search, n_subsets, n_features, merit, merit_gap, accuracy, accuracy_gap
from search_gaps
where run_id = $run_id
order by n_subsets, search
