-- Pairs that a verdict rejects, though other joins connect them: A joins B and C, yet B does not
-- join C. It takes in verdicts since the last refresh. One row per rejected pair.
-- View.
with recursive standing as materialized (
    select fragment_id_1, fragment_id_2, verdict, who, is_disputed from verdicts
),

listed as (
    select join_id, fragment_id from joins where source = 'joins'
),

ties as (
    (
        select fragment_id_1 as a, fragment_id_2 as b from links where kind = 'join' and source <> 'verdict'
        union
        select one.fragment_id, other.fragment_id
        from listed as one
        join listed as other on one.join_id = other.join_id and one.fragment_id < other.fragment_id
        union
        select fragment_id_1, fragment_id_2 from standing where verdict = 'join'
    )
    except
    select fragment_id_1, fragment_id_2 from standing where verdict = 'not_join' or is_disputed
),

edges as materialized (
    select a, b from ties
    union all
    select b as a, a as b from ties
),

rejected as materialized (
    select fragment_id_1, fragment_id_2, who
    from standing
    where verdict = 'not_join' and fragment_id_1 in (select a from edges) and fragment_id_2 in (select a from edges)
),

-- In each round a node merges into its neighbour with the lowest hash, so that a group of any shape
-- is one node after a few. A rejected pair rides along until its ends meet, or one has no edge left.
merging (a, b, fragment_id_1, fragment_id_2) as (
    select * from (
        select hash(md5_number(a)), hash(md5_number(b)), null::varchar, null::varchar
        from edges
        where exists (select 1 from rejected)
        union all
        select hash(md5_number(fragment_id_1)), hash(md5_number(fragment_id_2)), fragment_id_1, fragment_id_2
        from rejected
    ) as unmerged
    union all
    (
        with merged as materialized (
            select a as node, least(hash(a), min(hash(b))) as target
            from merging
            where fragment_id_1 is null and a <> b
            group by a
        )

        select distinct one.target, other.target, merging.fragment_id_1, merging.fragment_id_2
        from merging
        join merged as one on merging.a = one.node
        join merged as other on merging.b = other.node
        where merging.a <> merging.b
    )
)

select
    rejected.fragment_id_1,
    rejected.fragment_id_2,
    rejected.who,  -- Who rejected the pair.
    partners.joined_to  -- The fragments that the second is said to join.
from rejected
semi join (select * from merging where a = b) as met
    on rejected.fragment_id_1 = met.fragment_id_1 and rejected.fragment_id_2 = met.fragment_id_2
join (
    select a, array_to_string(list_sort(list(b)), '; ') as joined_to
    from edges
    where a in (select fragment_id_2 from rejected)
    group by a
) as partners on rejected.fragment_id_2 = partners.a
