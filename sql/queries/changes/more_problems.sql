-- The sources that have more rejected rows than before, and their first new one. One row per source.
with present as (
    select
        source,
        count(*) as n_rows,
        first(
            concat_ws(', line ', file, line) || ': ' || reason
            order by (reason, content) in (select (reason, content) from previous_rejects), file, line, reason
        ) as example
    from rejected_rows
    group by source
),

previous as (
    select source, count(*) as n_rows from previous_rejects group by source
)

select present.source, coalesce(previous.n_rows, 0) as n_before, present.n_rows, present.example
from present
left join previous on present.source = previous.source
where present.n_rows > n_before
order by present.source
