-- What each person holds now: their latest verdict on a pair, unless they withdrew it. One row per
-- pair and person.
-- View.
select
    verdict_id,
    fragment_id_1,
    fragment_id_2,
    verdict,  -- join, not_join or unsure.
    who,
    decided_at,
    note,
    arrangement,
    both_in_mart,
    relation
from resolved_history
where is_latest and verdict <> 'withdrawn' and fragment_id_1 <> fragment_id_2
