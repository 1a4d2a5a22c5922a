-- The connected groups of joins that the finder learns from. One row per fragment in a known join.
select
    join_groups.fragment_id,
    join_groups.group_id
from join_groups
semi join joins on join_groups.fragment_id = joins.fragment_id
order by join_groups.fragment_id
