-- Known joins, largest first, or those of one fragment. One row per join, and at most 5,000.
with stated as (
    select fragment_id_1 as fragment_id, list(distinct source) as sources
    from links
    where kind = 'join'
    group by fragment_id_1
)

select
    join_id,
    count(*) as n_members,
    array_to_string(min_by(classmark, sort_key, 12), ', ') || if(n_members > 12, ', …', '') as classmarks,
    list_sort(list_distinct(list(source) || flatten(list(coalesce(stated.sources, []))))) as sources,
    mode(subject order by subject) as subject,
    count(*) over () as n_groups
from joins
join fragments using (fragment_id)
left join stated using (fragment_id)
group by join_id
having ($fragment_id is null or bool_or(fragment_id = $fragment_id))
    and ($collection is null or bool_or(collection = $collection))
order by n_members desc, join_id
limit 5000
