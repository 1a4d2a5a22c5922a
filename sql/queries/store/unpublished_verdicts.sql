-- A decision of the store's that the mart's own copy lacks, or has under another number. One row, or none.
select verdict_id, genizah_store.decision(stored) from genizah_store.main.verdict_history as stored
except
select verdict_id, genizah_store.decision(copied) from mart.main.verdict_history as copied
limit 1
