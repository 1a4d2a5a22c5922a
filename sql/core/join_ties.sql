-- Just enough pairs to connect what is said to join, with the verdicts as they stand and without
-- the denied pairs. One row per set and pair, in either order.
-- View.
with denied as materialized (
    select
        unnest([fragment_id_1, fragment_id_2]) as fragment_id,
        unnest([fragment_id_2, fragment_id_1]) as other_id
    from denied_pairs
),

firsts as (
    select set_id, min(fragment_id) as fragment_id from join_sets group by set_id
),

-- A set's first member connects all but those that are denied with it, and they try every other.
hubs as (
    select set_id, fragment_id from firsts
    union all
    select firsts.set_id, members.fragment_id
    from firsts
    join denied on firsts.fragment_id = denied.fragment_id
    join join_sets as members on firsts.set_id = members.set_id and denied.other_id = members.fragment_id
)

select
    hubs.fragment_id,                 -- One fragment.
    members.fragment_id as other_id,  -- One that is said to join it.
    members.join_id                   -- The listed join that says so; NULL for a sentence or a verdict.
from hubs
join join_sets as members on hubs.set_id = members.set_id and hubs.fragment_id <> members.fragment_id
anti join denied on hubs.fragment_id = denied.fragment_id and members.fragment_id = denied.other_id
union all
select fragment_id_1, fragment_id_2, null
from verdicts
where verdict = 'join' and fragment_id_1 <> fragment_id_2
