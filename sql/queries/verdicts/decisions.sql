-- Every decision on a pair, oldest first, and whether it is one person's. One row per decision.
select
    resolved.verdict_id, resolved.verdict, resolved.who, resolved.note, resolved.arrangement,
    resolved.relation,
    resolved.is_latest and resolved.verdict <> 'withdrawn' as stands,
    resolved.person = genizah_person($who) as is_own,
    resolved.decided_at::varchar as decided_at,
    if(stored.on_behalf_of is null, stored.origin, null) as origin
from resolved_history as resolved
join verdict_history as stored using (verdict_id)
where resolved.fragment_id_1 = $first and resolved.fragment_id_2 = $second
order by resolved.decided_at, resolved.is_latest, resolved.verdict_id
