-- The finder's suggestions that one refresh brought as joins. One row per pair.
select fragment_id, candidate_id, rank, score
from confirmed_candidates
where refresh_id = $refresh_id
order by score desc, fragment_id, candidate_id
