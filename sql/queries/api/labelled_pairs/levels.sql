-- One nominal feature among joins and among non-joins. One row per class and value.
-- All but the ten values with the greatest shares are counted together, as NULL.
-- Optional: collection, fragment_id, low, high.
with labelled as (
    select is_join, columns(lambda c: c = $feature)::varchar as value
    from chosen_pairs($collection, $fragment_id, $limited, $low, $high)
),

shares as (
    select is_join, value, count(*) as n_pairs, n_pairs / sum(n_pairs) over (partition by is_join) as share
    from labelled
    where value is not null
    group by is_join, value
),

places as (
    select value, least(row_number() over (order by sum(share) desc, value), 11) as place
    from shares
    group by value
)

select is_join, if(place <= 10, min(value), null) as value, sum(n_pairs)::bigint as n_pairs, sum(share) as share
from shares
join places using (value)
group by is_join, place
order by place, is_join desc
