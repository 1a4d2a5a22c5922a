-- The verdicts that stand, on one fragment or on all, newest first. One row per pair.
select
    v.verdict_id,
    coalesce(a.classmark, v.fragment_id_1) as classmark_1,
    coalesce(b.classmark, v.fragment_id_2) as classmark_2,
    if(v.is_disputed, 'disputed', v.verdict) as verdict, v.who, v.decided_at, v.note, v.fragment_id_1, v.fragment_id_2,
    a.fragment_id is not null and b.fragment_id is not null as both_in_mart
from verdicts as v
left join fragments as a on v.fragment_id_1 = a.fragment_id
left join fragments as b on v.fragment_id_2 = b.fragment_id
where $fragment_id is null or $fragment_id in (v.fragment_id_1, v.fragment_id_2)
order by v.decided_at desc, v.verdict_id desc
