-- The verdicts that need a second look, on some fragments or on all. One row per pair and problem.
-- Optional: ids.
select
    coalesce(a.classmark, p.fragment_id_1) as classmark_1,
    coalesce(b.classmark, p.fragment_id_2) as classmark_2,
    p.problem, p.detail, p.fragment_id_1, p.fragment_id_2
from verdict_problems as p
left join fragments as a on p.fragment_id_1 = a.fragment_id
left join fragments as b on p.fragment_id_2 = b.fragment_id
where $ids::varchar[] is null or list_has_any($ids::varchar[], [p.fragment_id_1, p.fragment_id_2])
order by list_position(['disputed', 'contradicted'], p.problem), a.sort_key, p.fragment_id_1, p.fragment_id_2
