-- The fragments known to join each fragment, with the verdicts as they stand now. A pair that is
-- rejected or disputed is left out, even if both are in one group. One row per fragment and partner.
-- View.
with decided as materialized (
    select fragment_id_1, fragment_id_2, verdict
    from verdicts
    where both_in_mart and (verdict <> 'unsure' or is_disputed)
),

-- Written so that a question about one fragment reads only its own pairs.
known as not materialized (
    select fragment_id_1, fragment_id_2 from joined_pairs anti join decided using (fragment_id_1, fragment_id_2)
    union all
    select fragment_id_1, fragment_id_2 from decided where verdict = 'join'
)

select
    fragment_id_1 as fragment_id,  -- The fragment.
    fragment_id_2 as partner_id    -- One that joins it.
from known
union all
select fragment_id_2, fragment_id_1 from known
