-- The parts of the source that have lost over a fifth of their rows, and more than two. One row per part.
with losses as (
    select previous.part, previous.n_rows as n_before, coalesce(present.n_rows, 0) as n_now
    from previous_sizes as previous
    left join source_sizes as present on previous.part = present.part
    where n_before - n_now > greatest(n_before / 5, 2)
        -- An extra column that the settings no longer name is no loss. Nor is a source's name,
        -- which may change with its file's: if the source has gone, the totals show that.
        and not (regexp_matches(previous.part, '^(values|rows) of ') and present.part is null)
)

select part, n_before, n_now
from losses
-- Lost images take their values with them, which needs no saying.
where not (
    (part like 'measured %' or part like 'values of %') and 'images' in (select part from losses)
)
order by part
