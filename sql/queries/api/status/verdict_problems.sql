-- The first verdicts of each kind that need a second look. One row per pair and problem.
select
    fragment_id_1,
    fragment_id_2,
    problem,
    detail,
    count(*) over (partition by problem) as of_its_kind
from verdict_problems
qualify row_number() over (partition by problem order by fragment_id_1, fragment_id_2) <= $last
order by problem, fragment_id_1, fragment_id_2
