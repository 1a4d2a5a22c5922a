-- Make the mart's copy of verdict_history equal to the loaded one, keeping the values of users' columns.
merge into mart.main.verdict_history as copied
using genizah_store.main.verdict_history as stored
    on genizah_store.decision(copied) = genizah_store.decision(stored)
when matched and (copied.verdict_id, copied.on_behalf_of, copied.classmark_1, copied.classmark_2, copied.arrangement, copied.origin, copied.relation)
    is distinct from (stored.verdict_id, stored.on_behalf_of, stored.classmark_1, stored.classmark_2, stored.arrangement, stored.origin, stored.relation)
    then update by name
when not matched then insert by name
when not matched by source then delete
