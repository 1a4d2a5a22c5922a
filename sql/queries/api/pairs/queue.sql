-- The suggestions that have some overall ranks, for `Mart.explained`. One row per pair.
select *
from open_candidates
where scope = $scope and overall_rank <= list_max($ranks::integer[]) and overall_rank in (select unnest($ranks::integer[]))
order by overall_rank
