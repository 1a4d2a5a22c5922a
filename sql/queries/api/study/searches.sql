-- The searches that left a history. One row per search.
select distinct subset from search_history where run_id = $run_id order by subset
