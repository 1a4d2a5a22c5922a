-- One measure in two studies. One row per trial that either has.
with trials as (
    select run_id, subset, classifier, columns(lambda c: c = $measure) as value
    from evaluation_summary
    where experiment = 'comparison' and run_id in ($first, $second)
)

select
    subset, classifier,
    max(value) filter (where run_id = $first) as first,
    max(value) filter (where run_id = $second) as second,
    second - first as change
from trials
group by subset, classifier
order by subset, classifier
