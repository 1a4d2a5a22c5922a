-- How many pairs a rule does not cover, and which lack a feature that it tests. One row.
with gaps as (
    select columns(lambda c: c in $features) is null
    from query('from pairs where (' || $condition || ') is not true')
)

select count(*) as n_pairs from gaps where greatest(*columns(*))
