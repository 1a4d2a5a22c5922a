-- Each joined fragment's group. A mart that was migrated, and not yet refreshed, has only its joins.
select joins.fragment_id, min(coalesce(known_groups.group_id, joins.join_id)) as group_id
from joins
left join known_groups on joins.fragment_id = known_groups.fragment_id
group by joins.fragment_id
