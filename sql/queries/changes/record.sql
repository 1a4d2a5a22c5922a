-- Record how the new derived tables differ from those that remember.sql kept.
create temp table changes as
with before as (
    select 'fragments' as kind, fragment_id, '' as other_id from previous_fragments
    union all
    select 'joins' as kind, fragment_id_1, fragment_id_2 from previous_joins
),

after as (
    select 'fragments' as kind, fragment_id, '' as other_id from fragments
    union all
    select 'joins' as kind, fragment_id_1, fragment_id_2 from joined_pairs
)

select kind, 'added' as change, fragment_id, other_id
from after anti join before using (kind, fragment_id, other_id)
union all
select kind, 'lost' as change, fragment_id, other_id
from before anti join after using (kind, fragment_id, other_id);

-- Whole rows are compared first, since few differ.
create temp table changed_values as
with edited as (
    select fragment_id
    from (from fragment_values except from previous_fragments) as differing
    semi join previous_fragments using (fragment_id)
),

versions as (
    select false as is_new, columns(*)::varchar from previous_fragments semi join edited using (fragment_id)
    union all
    select true as is_new, columns(*)::varchar from fragment_values semi join edited using (fragment_id)
)

select
    fragment_id,
    field,
    any_value(value) filter (where not is_new) as old_value,
    any_value(value) filter (where is_new) as new_value
from versions
unpivot (value for field in (columns(* exclude (is_new, fragment_id))))
group by fragment_id, field
having old_value is distinct from new_value;

insert into changed_items by name
select mart_info.refresh_id, items.*
from (
    select kind, change, fragment_id, nullif(other_id, '') as other_fragment_id from changes
    union all by name
    select 'fragments' as kind, 'changed' as change, * from changed_values
) as items
cross join mart_info
order by kind, change, fragment_id, other_fragment_id, field;

insert into refresh_changes by name
with pair_counts as (
    select sum(step) as balance
    from (
        select image_id_1, image_id_2, is_join, 1 as step from pairs
        union all
        select image_id_1, image_id_2, is_join, -1 as step from previous_pairs
    ) as both_marts
    group by image_id_1, image_id_2, is_join
),

balances as (
    select kind, if(change = 'added', 1, -1) as balance from changes
    union all
    select 'pairs' as kind, balance from pair_counts where balance <> 0
)

select
    mart_info.refresh_id,
    sizes.kind,
    sizes.n_rows,
    sum(greatest(balances.balance, 0)) as n_added,
    sum(greatest(-balances.balance, 0)) as n_lost,
    if(sizes.kind = 'fragments', (select count(distinct fragment_id) from changed_values), null) as n_changed
from mart_info
cross join (
    values
        ('fragments', (select count(*) from fragments)),
        ('joins', (select count(*) from joined_pairs)),
        ('pairs', (select count(*) from pairs))
) as sizes (kind, n_rows)
left join balances on sizes.kind = balances.kind
group by mart_info.refresh_id, sizes.kind, sizes.n_rows
order by sizes.kind;

insert into confirmed_candidates by name
with new_joins as (
    select fragment_id, other_id from changes where kind = 'joins' and change = 'added'
    union all
    select other_id, fragment_id from changes where kind = 'joins' and change = 'added'
)

select mart_info.refresh_id, c.run_id, c.fragment_id, c.candidate_id, c.scope, c.rank, c.score
from candidate_history as c
semi join new_joins on c.fragment_id = new_joins.fragment_id and c.candidate_id = new_joins.other_id
cross join mart_info
qualify row_number() over (
    partition by least(c.fragment_id, c.candidate_id), greatest(c.fragment_id, c.candidate_id)
    order by c.run_id desc, c.rank, c.scope, c.fragment_id
) = 1
order by c.fragment_id, c.candidate_id;
