-- The fragments known to join each fragment, with the verdicts as they stand now. A pair that is
-- rejected or disputed is left out, even if both are in one group. One row per fragment and partner.
-- View.
with standing as (
    select fragment_id_1, fragment_id_2, verdict, is_disputed from verdicts where both_in_mart
),

known as (
    select fragment_id_1, fragment_id_2 from joined_pairs
    union
    select fragment_id_1, fragment_id_2 from standing where verdict = 'join'
    except
    select fragment_id_1, fragment_id_2 from standing where verdict = 'not_join' or is_disputed
)

select
    case when turned then fragment_id_2 else fragment_id_1 end as fragment_id,  -- The fragment.
    case when turned then fragment_id_1 else fragment_id_2 end as partner_id    -- One that joins it.
from known
cross join (values (false), (true)) as ways (turned)
