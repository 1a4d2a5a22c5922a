-- One numeric feature among joins and among non-joins. One row per class and bin.
-- Bins have a round width, and the last holds the largest fiftieth as well.
-- Optional: collection, fragment_id, low, high.
with measured as (
    select is_join, columns(lambda c: c = $feature) * $scale as value
    from chosen_pairs($collection, $fragment_id, $limited, $low, $high)
),

spread as (
    select
        min(value) as least_value,
        quantile_disc(value, 0.98) as last_value,
        -- Counts would leave narrower bins empty.
        greatest((last_value - least_value) / 40, if(avg((value % 1 = 0)::int) > 0.5, 1, 1e-4)) as rough
    from measured
),

bins as (
    select
        last_value,
        pow(10, floor(log10(rough))) as magnitude,
        magnitude * [1, 2, 5, 10].filter(lambda m: m * magnitude >= rough)[1] as width
    from spread
)

select
    is_join,
    floor(least(value, last_value) / width + 1e-9) * width as low,
    low + any_value(width) as high,
    count(*) as n_pairs,
    n_pairs / sum(n_pairs) over (partition by is_join) as share
from measured
cross join bins
where value is not null
group by is_join, low
order by is_join, low
