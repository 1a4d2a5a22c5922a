-- How many pairs pass the filters, and how many of them lack one feature. One row.
-- Optional: collection, fragment_id, low, high.
with passing as (
    select is_join, columns(lambda c: c = $feature) is null as lacks_it
    from chosen_pairs($collection, $fragment_id, $limited, $low, $high)
)

select
    count(*) filter (where is_join) as n_joins,
    count(*) filter (where not is_join) as n_non_joins,
    count(*) filter (where is_join and lacks_it) as n_joins_lacking,
    count(*) filter (where not is_join and lacks_it) as n_non_joins_lacking,
    (
        select count(*)
        from chosen_pairs($collection, $fragment_id, $limited, null, null)
        where columns(lambda c: c = $limited) is null and coalesce($low, $high) is not null
    ) as n_beyond_limit
from passing
