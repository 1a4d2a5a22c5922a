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

rejected as (
    select fragment_id_1, fragment_id_2, who
    from standing
    where verdict = 'not_join' and fragment_id_2 in (select a from edges)
),

reached (start, fragment_id) as (
    select fragment_id_1, fragment_id_1 from rejected
    union
    select reached.start, edges.b from reached join edges on reached.fragment_id = edges.a
)

select
    rejected.fragment_id_1,
    rejected.fragment_id_2,
    rejected.who,  -- Who rejected the pair.
    string_agg(edges.b, '; ' order by edges.b) as joined_to  -- The fragments that the second is said to join.
from rejected
join reached on rejected.fragment_id_1 = reached.start and rejected.fragment_id_2 = reached.fragment_id
join edges on rejected.fragment_id_2 = edges.a
group by rejected.fragment_id_1, rejected.fragment_id_2, rejected.who
