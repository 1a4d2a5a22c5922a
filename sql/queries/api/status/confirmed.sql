-- The newest suggestions that have become known joins, and still are. One row per pair.
select c.refresh_id as refresh, c.fragment_id, c.candidate_id, c.rank, round(c.score, 3) as score
from confirmed_candidates as c
semi join joined_pairs
    on least(c.fragment_id, c.candidate_id) = joined_pairs.fragment_id_1
    and greatest(c.fragment_id, c.candidate_id) = joined_pairs.fragment_id_2
order by c.refresh_id desc, c.rank, c.fragment_id, c.candidate_id
limit $last
