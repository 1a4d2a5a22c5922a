-- The verdicts that need a second look. One row per pair and problem.
-- View.
with troubled as materialized (
    select fragment_id_1, fragment_id_2, who, note, is_disputed, both_in_mart
    from verdicts
    where is_disputed or not both_in_mart
)

select
    fragment_id_1,
    fragment_id_2,
    'disputed' as problem,  -- disputed, contradicted, or not in the mart.
    note as detail          -- Who says what.
from troubled
where is_disputed
union all
select
    fragment_id_1,
    fragment_id_2,
    'contradicted',
    who || ' rejects it, yet other joins connect the two, through ' || joined_to
from contradictions
union all
select fragment_id_1, fragment_id_2, 'not in the mart', 'the verdict of ' || who || ' is kept, but does not count'
from troubled
where not both_in_mart
