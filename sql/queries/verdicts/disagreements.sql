-- The problems that some decisions touch. A join may complete a contradiction anywhere in its
-- group, so it brings them all. One row per pair and problem.
with given as (
    select fragment_id_1, fragment_id_2, verdict
    from opinions
    where verdict_id in (select unnest(?::integer[]))
)

select fragment_id_1 || ' + ' || fragment_id_2 || ' is ' || problem || ': ' || detail
from verdict_problems
where (fragment_id_1, fragment_id_2) in (select (fragment_id_1, fragment_id_2) from given)
    or (problem = 'contradicted' and exists (select 1 from given where verdict = 'join'))
order by problem desc, fragment_id_1, fragment_id_2
