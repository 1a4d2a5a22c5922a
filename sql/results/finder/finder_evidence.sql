-- The newest run's evidence in words, by the pair's number. One row per pair and family.
-- View.
select
    c.pair,
    families.family,
    c.hundredths / 100 as contribution,  -- What the family adds to the pair's weight: above 0 for it, below 0 against.
    nullif(concat_ws(', ', one.words, two.words, three.words), '') as words  -- What it found, weightiest first.
from finder_contributions as c
inner join finder_families as families on c.family_id = families.family_id
left join finder_clauses as one on c.clause_1 = one.clause_id
left join finder_clauses as two on c.clause_2 = two.clause_id
left join finder_clauses as three on c.clause_3 = three.clause_id
