-- Why each of `candidates` was suggested. The contributions add up to its weight. One row per suggestion and family.
-- View.
select c.fragment_id, c.candidate_id, c.scope, c.rank, e.family, e.contribution, e.words
from open_candidates as c
inner join finder_evidence as e on c.pair = e.pair
