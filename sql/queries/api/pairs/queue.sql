-- The suggestions that have some overall ranks, for `Mart.explained`. One row per pair.
select *
from open_candidates
where scope = $scope and list_contains($ranks::integer[], overall_rank)
    and overall_rank between list_min($ranks::integer[]) and list_max($ranks::integer[])  -- The scan applies this.
order by overall_rank
