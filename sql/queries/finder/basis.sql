-- What a scope's suggestions rest on. One row, or none.
select if((select is_synthetic from mart_info), 'Synthetic data. ', 'Real data. ') || basis as basis
from finder_scopes
where scope = $scope
