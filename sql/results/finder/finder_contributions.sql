-- The newest run's evidence as numbers; candidate_evidence has it in words. One row per pair and family.
create table finder_contributions (
    pair integer,          -- The pair's number in candidate_history.
    family_id utinyint,    -- The family, in finder_families.
    hundredths smallint,   -- Its contribution, in hundredths of natural log odds.
    clause_1 integer,      -- Its weightiest clause, in finder_clauses.
    clause_2 integer,      -- The next, if any.
    clause_3 integer       -- The last, if any.
)
