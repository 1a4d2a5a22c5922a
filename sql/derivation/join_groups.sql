-- Connected groups of joins. One row per fragment in a join, those outside the mart included,
-- since two fragments that both belong with a third belong together.
with recursive edges as (
    select fragment_id as a, other_id as b from join_ties
    union
    select other_id as a, fragment_id as b from join_ties
    union
    select fragment_id as a, fragment_id as b from stg_joins
),

-- Each fragment takes the lowest id among its neighbours' labels, until none changes.
labels (fragment_id, group_id) using key (fragment_id) as (
    select distinct a as fragment_id, a as group_id from edges
    union all
    select edges.b as fragment_id, min(changed.group_id) as group_id
    from labels as changed
    join edges on changed.fragment_id = edges.a
    join recurring.labels as present on edges.b = present.fragment_id
    where changed.group_id < present.group_id
    group by edges.b
)

select
    fragment_id,  -- The fragment.
    group_id      -- Its connected group of joins, named for the lowest id in it.
from labels
