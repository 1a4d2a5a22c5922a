-- How often a true partner is among the top ten. One row per method and scope.
select method, scope, value, low, high
from finder_evaluations
where run_id = $run_id and subset = 'all' and measure = 'hit@10'
