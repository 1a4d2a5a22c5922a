-- The middle value of numeric features among joins and among non-joins, and the share of pairs
-- that have a value. One row per feature.
with summaries as (
    select
        is_join,
        {
            'median': median(columns(lambda c: c in $features))::double,
            'n_known': count(columns(lambda c: c in $features)),
            'n_pairs': count(*)
        } as '\0'
    from chosen_pairs($collection, $fragment_id, $limited, $low, $high)
    group by is_join
)

select
    feature,
    max(summary.median) filter (where is_join) as joins,
    max(summary.median) filter (where not is_join) as non_joins,
    sum(summary.n_known) / sum(summary.n_pairs) as share_known
from summaries
unpivot (summary for feature in (columns(* exclude (is_join))))
group by feature
order by list_position($features, feature)
