-- Known joins as of the last refresh, largest first. One row per join, and at most 500.
with troubled as (
    select unnest([fragment_id_1, fragment_id_2]) as fragment_id
    from verdict_problems
    where problem in ('disputed', 'contradicted')
)

select
    join_id,
    arg_min(fragment_id, sort_key) as fragment_id,
    count(*) as n_members,
    array_to_string(min_by(classmark, sort_key, 6), ', ') || if(n_members > 6, ', …', '') as classmarks,
    string_agg(distinct library, ', ' order by library) as libraries,
    mode(subject order by subject) as subject,
    count(*) over () as n_groups
from joins
join fragments using (fragment_id)
group by join_id
having ($library is null or bool_or(library = $library))
    and ($which <> 'across' or count(distinct library) > 1)
    and ($which <> 'disputed' or bool_or(fragment_id in (select fragment_id from troubled)))
order by n_members desc, join_id
limit 500
