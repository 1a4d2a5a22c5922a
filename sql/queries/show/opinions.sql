-- What people hold of the pairs that a fragment is in. One row per pair and person.
select
    if(fragment_id_1 = $fragment_id, fragment_id_2, fragment_id_1) as other_fragment_id,
    verdict,
    who,
    strftime(decided_at, '%Y-%m-%d %H:%M:%S%z') as decided_at,
    note,
    bool_or(verdict = 'join') over pair and bool_or(verdict = 'not_join') over pair as is_disputed
from opinions
where $fragment_id in (fragment_id_1, fragment_id_2)
window pair as (partition by fragment_id_1, fragment_id_2)
order by other_fragment_id, opinions.decided_at, who
