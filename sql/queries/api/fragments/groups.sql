-- Known joins as of the last refresh, largest first. $which may be across (libraries) or disputed.
-- One row per join, and at most 5,000.
-- Optional: library, collection, fragment_id, which.
with troubled as (
    select unnest([fragment_id_1, fragment_id_2]) as fragment_id
    from verdict_problems
    where $which = 'disputed' and problem in ('disputed', 'contradicted')
),

stated as (
    select fragment_id_1 as fragment_id, list(distinct source) as sources
    from links
    where kind = 'join'
    group by fragment_id_1
)

select
    join_id,
    arg_min(fragment_id, sort_key) as first_id,
    count(*) as n_members,
    array_to_string(min_by(classmark, sort_key, 12), ', ') || if(n_members > 12, ', …', '') as classmarks,
    string_agg(distinct library, ', ' order by library) as libraries,
    list_sort(list_distinct(list(source) || flatten(list(coalesce(stated.sources, []))))) as sources,
    mode(subject order by subject) as subject,
    count(*) over () as n_groups
from joins
join fragments using (fragment_id)
left join stated using (fragment_id)
group by join_id
having ($library is null or bool_or(library = $library))
    and ($collection is null or bool_or(collection = $collection))
    and ($fragment_id is null or bool_or(fragment_id = $fragment_id))
    and ($which is distinct from 'across' or count(distinct library) > 1)
    and ($which is distinct from 'disputed' or bool_or(fragment_id in (from troubled)))
order by n_members desc, join_id
limit 5000
