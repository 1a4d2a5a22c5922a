-- What the opinions on a pair come to. A decision outweighs a doubt, and a disputed pair counts as
-- unsure. One row per pair.
-- View.
with weighed as (
    select
        *,
        bool_or(verdict = 'join') over pair and bool_or(verdict = 'not_join') over pair as is_disputed,
        first_value(relation) over (
            partition by fragment_id_1, fragment_id_2 order by relation is null, decided_at desc, relation desc
        ) as latest_relation,
        row_number() over (
            partition by fragment_id_1, fragment_id_2
            order by verdict = 'unsure', decided_at desc, who
        ) as place
    from opinions
    window pair as (partition by fragment_id_1, fragment_id_2)
),

disputes as (
    select
        fragment_id_1,
        fragment_id_2,
        string_agg(who, '; ' order by decided_at, who) as who,
        string_agg(
            who || ': ' || replace(verdict, '_', ' ') || coalesce(' (' || note || ')', ''),
            '; ' order by decided_at, who
        ) as note
    from weighed
    where is_disputed
    group by fragment_id_1, fragment_id_2
)

select
    w.verdict_id,                                          -- The latest decision's row in verdict_history.
    w.fragment_id_1,
    w.fragment_id_2,
    case when w.is_disputed then 'unsure' else w.verdict end as verdict,  -- join, not_join or unsure.
    coalesce(d.who, w.who) as who,                         -- Who decided last; in a dispute, everybody.
    w.decided_at,
    coalesce(d.note, w.note) as note,                      -- Their reasons; in a dispute, everybody's opinion.
    w.is_disputed,                                         -- Whether one says join and another not_join.
    w.both_in_mart,
    case when not w.is_disputed then w.latest_relation end as relation  -- For a join, sheet or codex, by the latest opinion that says which.
from weighed as w
left join disputes as d on w.fragment_id_1 = d.fragment_id_1 and w.fragment_id_2 = d.fragment_id_2
where w.place = 1
