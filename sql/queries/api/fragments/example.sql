-- A classmark to try: the one with the finder's best suggestion, or else the first. One row.
select classmark
from fragments
where fragment_id = coalesce(
    (select arg_max(fragment_id, run_id) from candidate_history where overall_rank = 1 and scope = 'all'
        and fragment_id in (select fragment_id from fragments)),
    (select min(fragment_id) from fragments)
)
