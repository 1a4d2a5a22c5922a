-- Why input was not used, less the particulars after a colon. One row per source and reason,
-- and at most 200.
with causes as (
    select coalesce(source_name, source) as source_name, split_part(reason, ':', 1) as reason, count(*) as n_rows
    from rejected_rows
    group by all
)

select source_name, reason, n_rows, source_name || ': ' || reason as cause, count(*) over () as n_causes
from causes
order by n_rows desc, cause
limit 200
