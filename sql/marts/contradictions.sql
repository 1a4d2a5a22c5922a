-- Pairs that a verdict rejects, though other joins connect them: A joins B and C, yet B does not
-- join C. It takes in verdicts since the last refresh. One row per rejected pair.
-- View.
with recursive edges as materialized (
    select distinct unnest([fragment_id, other_id]) as a, unnest([other_id, fragment_id]) as b from join_ties
),

rejected as materialized (
    select fragment_id_1, fragment_id_2, who
    from verdicts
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
),

said_to_join as (
    select own.fragment_id as a, others.fragment_id as b
    from join_sets as own
    join join_sets as others on own.set_id = others.set_id and own.fragment_id <> others.fragment_id
    where own.fragment_id in (select fragment_id_2 from rejected)
    union all
    select a, b from edges where a in (select fragment_id_2 from rejected)
),

partners as (
    select
        a,
        array_to_string(list_sort(list(b))[1:10], '; ')
            || case when count(*) > 10 then ' and ' || count(*) - 10 || ' more' else '' end as joined_to
    from (select distinct a, b from said_to_join) as each_once
    anti join denied_pairs on least(a, b) = fragment_id_1 and greatest(a, b) = fragment_id_2
    group by a
)

select
    rejected.fragment_id_1,
    rejected.fragment_id_2,
    rejected.who,  -- Who rejected the pair.
    partners.joined_to  -- The fragments that the second is said to join: the first ten, and how many more.
from rejected
semi join (select * from merging where a = b) as met
    on rejected.fragment_id_1 = met.fragment_id_1 and rejected.fragment_id_2 = met.fragment_id_2
join partners on rejected.fragment_id_2 = partners.a
