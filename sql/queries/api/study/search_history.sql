-- The course of one search. One row per improvement, and per subset in an even sample of 1,000.
select position, step, features, merit, max(merit) over (order by position) as best
from search_history
where run_id = $run_id and subset = $subset
qualify merit = best or (count(*) over () - position) % ceil(count(*) over () / 1000) = 0
order by position
