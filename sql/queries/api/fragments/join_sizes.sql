-- How large the known joins are. One row per size; the last holds all that are larger.
with sizes as (
    select least(count(*), 10) as size from joins group by join_id
)

select if(size = 10, '10+', size::varchar) as members, count(*) as n_joins
from sizes
group by size
order by size
