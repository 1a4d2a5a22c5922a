-- The words of the newest run's evidence. One row per distinct clause.
create table finder_clauses (
    clause_id integer,  -- Its number.
    words varchar       -- The clause.
)
