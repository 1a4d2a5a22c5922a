-- Groups that may be one manuscript, and so give no non-join. One row per pair, lower id first.
with shared as (
    select distinct members.record_id, groups.group_id
    from record_fragments as members
    join fragment_groups as groups on members.fragment_id = groups.fragment_id
    where groups.n_paired_images > 0
),

doubted as (
    select a.group_id as one, b.group_id as other
    from links
    join fragment_groups as a on links.fragment_id_1 = a.fragment_id
    join fragment_groups as b on links.fragment_id_2 = b.fragment_id
    where links.kind = 'uncertain'
    union all
    -- Such as the leaves of one of Oxford's parts.
    select a.group_id as one, b.group_id as other
    from shared as a
    join shared as b on a.record_id = b.record_id and a.group_id < b.group_id
)

select distinct
    least(one, other) as group_id_1,    -- The group with the lower id.
    greatest(one, other) as group_id_2  -- The group with the higher id.
from doubted
where one <> other
