-- The fragments that each listed join or sentence puts together, whatever the verdicts say. Each
-- member of a set is said to join every other. One row per set and member, in the mart or not.
with stated as (
    select
        source_name, source, file, line, sentence,
        [fragment_id, other_fragment_id] as ends,
        -- One line may hold many records. Those that cite the same fragments speak of one set.
        max(other_fragment_id) over (partition by source_name, source, file, line, sentence, fragment_id) as last_cited
    from citations
    where kind = 'join' and folder is null
),

sets as (
    select join_order, join_id, list(fragment_id) as members from stg_joins group by join_order, join_id
    union all
    select distinct null as join_order, null as join_id, list_sort(list_distinct(flatten(list(ends)))) as members
    from stated
    group by source_name, source, file, line, sentence, last_cited
),

numbered as (
    select row_number() over (order by join_order, members) as set_id, join_id, members from sets
)

select
    set_id,                          -- The set's number, which may change at each refresh.
    unnest(members) as fragment_id,  -- A member.
    join_id                          -- The listed join; NULL for a sentence, which links has.
from numbered
order by set_id, fragment_id
