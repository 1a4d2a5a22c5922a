-- The stored evidence for some pairs. One row per pair and family.
select pair, family_id, hundredths, clause_1, clause_2, clause_3
from finder_contributions
where pair in (select unnest($ids::integer[]))
