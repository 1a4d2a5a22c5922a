-- The decisions that the mart has and its store lacks. One row per decision.
select
    fragment_id_1, fragment_id_2, verdict, who, decided_at::varchar, note, on_behalf_of, classmark_1,
    classmark_2, arrangement, origin
from mart.main.verdict_history as copied
anti join genizah_store.main.verdict_history as stored
    on copied.fragment_id_1 = stored.fragment_id_1
    and copied.fragment_id_2 = stored.fragment_id_2
    and copied.verdict = stored.verdict
    and copied.who = stored.who
    and copied.decided_at = stored.decided_at
    and coalesce(copied.note, '') = coalesce(stored.note, '')
order by verdict_id, decided_at, fragment_id_1, fragment_id_2
