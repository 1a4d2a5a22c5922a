-- Whether a person ($3) has an opinion on a pair ($1, $2), who has, and when they last decided anything on it. One row.
with standing as (
    select verdict_id, who from opinions where fragment_id_1 = $1 and fragment_id_2 = $2
)

select
    exists (select 1 from standing where lower(nfc_normalize(who)) = lower(nfc_normalize($3))),
    (select string_agg(who, ' and ' order by who) from standing),
    max(decided_at)::varchar
from verdict_history
where (
        (least(fragment_id_1, fragment_id_2) = $1 and greatest(fragment_id_1, fragment_id_2) = $2)
        or verdict_id in (select verdict_id from standing)
    )
    and lower(nfc_normalize(coalesce(on_behalf_of, who))) = lower(nfc_normalize($3))
