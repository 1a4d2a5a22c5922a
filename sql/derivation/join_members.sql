-- The members of every join, those outside the mart included. One row per join and fragment.
-- A joins file lists its joins. Links state pairs, and those that connect make one join.
with linked as (
    select fragment_id_1 as fragment_id, source, sentence from join_links
    union all
    select fragment_id_2 as fragment_id, source, sentence from join_links
),

linked_members as (
    select join_groups.group_id, linked.fragment_id, linked.source, linked.sentence
    from linked
    join join_groups on linked.fragment_id = join_groups.fragment_id
    semi join fragments on linked.fragment_id = fragments.fragment_id
    qualify row_number() over (
        partition by linked.fragment_id order by linked.source, linked.sentence
    ) = 1
)

select
    join_id,                    -- The join: its id in the joins file, or "group" and its group's id.
    join_order,                 -- Its place in the order of joins.
    fragment_id,                -- The member.
    'joins' as source,          -- Where this is stated: joins (the file), note, summary, pgp or verdict.
    null::varchar as sentence   -- The first words that state it; links has them all.
from stg_joins
union all
select
    'group ' || group_id as join_id,
    (select count(*) from stg_joins) + dense_rank() over (order by group_id) as join_order,
    fragment_id,
    source,
    sentence
from linked_members
qualify count(*) over (partition by group_id) > 1
