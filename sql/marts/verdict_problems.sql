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
    'disputed' as problem,  -- disputed, contradicted, not in the mart, or changed by the upgrade.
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
union all
-- Any later decision on the pair shows that somebody has looked. Disputes are listed above.
select fragment_id_1, fragment_id_2, 'changed by the upgrade', detail
from migrated_verdicts as migrated
where new_verdict <> 'disputed' and exists (
    select 1
    from verdict_history as given
    where given.fragment_id_1 = migrated.fragment_id_1 and given.fragment_id_2 = migrated.fragment_id_2
    having max(given.decided_at) < migrated.migrated_at
)
