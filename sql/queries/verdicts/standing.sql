-- Who has an opinion on a pair, and one person's last decision on it, if they have made any. One row.
with last_words as materialized (
    select verdict_id, verdict, who, person
    from resolved_history
    where is_latest and fragment_id_1 = $first and fragment_id_2 = $second
)

select
    holders.names,
    own.verdict,
    stored.decided_at::varchar,
    if(stored.on_behalf_of is null, stored.origin, null)
from (select string_agg(who, ' and ' order by who) as names from last_words where verdict <> 'withdrawn') as holders
left join last_words as own on own.person = lower(nfc_normalize($who))
left join verdict_history as stored on own.verdict_id = stored.verdict_id
