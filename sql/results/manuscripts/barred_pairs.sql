-- The pairs that are never proposed for one manuscript. One row per pair and reason, lower id first.
-- View.
select
    fragment_id_1,     -- One fragment.
    fragment_id_2,     -- The other.
    true as is_denied  -- Whether the join is rejected or disputed. If not, they are said to be only related.
from denied_pairs
union all
select fragment_id, candidate_id, false
from pair_statements
where relation = 'related' and fragment_id < candidate_id
