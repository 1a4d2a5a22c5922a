-- The verdicts so far, and how the latest refresh ended. One row.
select
    count(*) as n_verdicts,
    count(*) filter (where is_disputed) as n_disputed,
    (select arg_max(status, refresh_id) from refreshes) as last_status
from verdicts
