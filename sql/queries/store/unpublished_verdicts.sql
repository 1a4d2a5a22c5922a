-- Whether the store has a decision that the mart's own copy lacks, or has under another number. One row.
select exists (
    select verdict_id, fragment_id_1, fragment_id_2, verdict, who, decided_at, note from genizah_store.main.verdict_history
    except
    select verdict_id, fragment_id_1, fragment_id_2, verdict, who, decided_at, note from mart.main.verdict_history
)
