-- Whether the store has a decision that the mart's own copy lacks. One row.
select exists (
    select * from genizah_store.main.verdict_history
    except
    select * from mart.main.verdict_history
)
