-- Pairs that are never used as joins, because someone says they are none, with the verdicts as they
-- stand. A scholar's verdict of join overrules a cataloguer's denial, unless another scholar
-- disputes it. One row per pair.
-- View.
with said as (
    select fragment_id_1, fragment_id_2, 'not_join' as verdict
    from links
    where kind = 'denial' and source <> 'verdict'
    union all
    select fragment_id_1, fragment_id_2, verdict from verdicts where verdict <> 'unsure' or is_disputed
)

select fragment_id_1, fragment_id_2
from said
group by fragment_id_1, fragment_id_2
having bool_and(verdict <> 'join')
