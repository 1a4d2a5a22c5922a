-- What people hold of the pairs that some fragments are in. One row per pair and person.
select
    o.fragment_id_1, o.fragment_id_2, o.verdict, o.who, o.note, o.arrangement, verdicts.is_disputed,
    strftime(o.decided_at, '%Y-%m-%d') as day
from opinions as o
join verdicts on o.fragment_id_1 = verdicts.fragment_id_1 and o.fragment_id_2 = verdicts.fragment_id_2
where list_has_any([o.fragment_id_1, o.fragment_id_2], $ids)
order by not list_has_all($ids, [o.fragment_id_1, o.fragment_id_2]), o.fragment_id_1, o.fragment_id_2, o.decided_at, o.who
