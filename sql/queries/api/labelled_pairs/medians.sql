-- The middle value of numeric features among joins and among non-joins, and the share of pairs
-- that have a value. One row per feature.
-- Optional: collection, fragment_id, low, high.
with chosen as materialized (
    select is_join, columns(lambda c: c in $features)::double
    from chosen_pairs($collection, $fragment_id, $limited, $low, $high)
),

medians as (
    select is_join, median(columns(* exclude (is_join))) from chosen group by is_join
),

shares as (
    select count(columns(* exclude (is_join))) / count(*) from chosen
)

select
    feature,
    max(value) filter (where is_join) as joins,
    max(value) filter (where not is_join) as non_joins,
    any_value(share_known) as share_known
from (from medians unpivot (value for feature in (columns(* exclude (is_join))))) as middle
join (from shares unpivot (share_known for feature in (columns(*)))) as known using (feature)
group by feature
order by list_position($features, feature)
