-- What each selector chose. One row per subset.
select subset, features, n_features, merit, n_subsets, search_seconds
from feature_subsets
where run_id = $run_id and selector not in ('none', 'chi_squared')
order by subset
