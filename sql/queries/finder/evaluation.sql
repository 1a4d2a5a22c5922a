-- One evaluation, in per cent, with the hidden joins among the best pairs as counts. One row per subset, method and scope.
with measured as (
    select * from finder_evaluations where run_id = $run_id
    union all by name
    select * exclude (family, role), if(role = 'alone', family || ' alone', 'without ' || family) as method
    from family_evaluations
    where run_id = $run_id and subset = 'all'
)

select
    method,
    scope,
    subset,
    any_value(n_queries) as queries,
    any_value(n_groups) as groups,
    round(100 * any_value(value) filter (measure = 'hit@1'), 1) as "hit@1",
    round(100 * any_value(value) filter (measure = 'hit@10'), 1) as "hit@10",
    round(100 * any_value(low) filter (measure = 'hit@10'), 1) as "hit@10 low",
    round(100 * any_value(high) filter (measure = 'hit@10'), 1) as "hit@10 high",
    round(100 * any_value(value) filter (measure = 'hit@20'), 1) as "hit@20",
    round(100 * any_value(value) filter (measure = 'hit@100'), 1) as "hit@100",
    round(100 * any_value(value) filter (measure = 'mrr'), 1) as mrr,
    round(100 * any_value(value) filter (measure = 'retrieved'), 1) as retrieved,
    round(100 * any_value(value) filter (measure = 'pairs@100'), 1) as "pairs@100",
    round(100 * any_value(value) filter (measure = 'groups@100'), 1) as "groups@100",
    round(500 * any_value(value) filter (measure = 'pairs@500'), 1) as "pairs@500",
    round(500 * any_value(value) filter (measure = 'groups@500'), 1) as "groups@500",
    round(100 * any_value(value) filter (measure = 'pairwise precision'), 1) as "pairwise precision",
    round(100 * any_value(value) filter (measure = 'pairwise recall'), 1) as "pairwise recall",
    round(100 * any_value(value) filter (measure = 'B-cubed precision'), 1) as "B-cubed precision",
    round(100 * any_value(value) filter (measure = 'B-cubed recall'), 1) as "B-cubed recall",
    round(100 * any_value(value) filter (measure = 'whole'), 1) as whole,
    round(100 * any_value(value) filter (measure = 'exact'), 1) as exact,
    round(100 * any_value(value) filter (measure = 'hidden joins'), 1) as "hidden joins"
from measured
group by method, scope, subset
order by subset, list_position(['finder', 'measurements', 'descriptions', 'thesis'], method) nulls last, method, scope
