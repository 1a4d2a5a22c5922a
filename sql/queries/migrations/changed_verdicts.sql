-- Record the pairs whose verdict differs between the temporary tables verdicts_before and verdicts_after.
insert into migrated_verdicts by name
select
    now() as migrated_at,
    fragment_id_1,
    fragment_id_2,
    earlier.verdict as old_verdict,
    later.verdict as new_verdict,
    format(
        'it was {}, and is {}',
        coalesce(replace(earlier.verdict, '_', ' ') || ' (' || earlier.who || ')', 'undecided'),
        coalesce(replace(later.verdict, '_', ' ') || ' (' || later.who || ')', 'undecided')
    ) as detail
from verdicts_before as earlier
full join verdicts_after as later using (fragment_id_1, fragment_id_2)
where earlier.verdict is distinct from later.verdict
order by fragment_id_1, fragment_id_2
returning fragment_id_1, fragment_id_2, detail
