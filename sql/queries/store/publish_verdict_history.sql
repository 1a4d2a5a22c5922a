-- Make the mart's copy of verdict_history equal to the loaded one, keeping the values of users' columns.
merge into mart.main.verdict_history as copied
using genizah_store.main.verdict_history as stored
    on copied.fragment_id_1 = stored.fragment_id_1
    and copied.fragment_id_2 = stored.fragment_id_2
    and copied.verdict = stored.verdict
    and copied.who = stored.who
    and copied.decided_at = stored.decided_at
    and coalesce(copied.note, '') = coalesce(stored.note, '')
when matched then update by name
when not matched then insert by name
when not matched by source then delete
