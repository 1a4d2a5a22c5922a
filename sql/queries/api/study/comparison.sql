-- One measure of every classifier on every subset, with its mark. One row per trial.
with repeats as (
    select subset, classifier, baseline_accuracy, columns(lambda c: c = $measure)::double as value
    from evaluations
    where run_id = $run_id and experiment = 'comparison'
),

trials as (
    select
        subset, classifier, avg(value) as value, stddev_samp(value) as spread,
        avg(baseline_accuracy) as baseline_accuracy
    from repeats
    where value is not null
    group by subset, classifier
)

select trials.*, coalesce(t.mark, '') as mark
from trials
left join significance_tests as t
    on t.run_id = $run_id and t.measure = $measure and t.baseline = $baseline
    and trials.subset = t.subset and trials.classifier = t.classifier
order by trials.subset, trials.classifier
