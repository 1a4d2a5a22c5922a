-- The pairs that the finder never suggests. A denial of two fragments holds for their known partners too.
-- One row per pair, both ways round.
-- View.
with rejected as materialized (
    select fragment_id, candidate_id from pair_statements where is_rejected
),

members as (
    select fragment_id, partner_id as member_id from known_partners semi join rejected using (fragment_id)
    union
    select fragment_id, fragment_id as member_id from rejected
)

select distinct
    ours.member_id as fragment_id,    -- One fragment.
    theirs.member_id as candidate_id  -- The other.
from rejected
join members as ours on rejected.fragment_id = ours.fragment_id
join members as theirs on rejected.candidate_id = theirs.fragment_id
where ours.member_id <> theirs.member_id
