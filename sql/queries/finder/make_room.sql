-- Before a new run, drop the last run's repeats of earlier suggestions, so that history grows
-- with what is new. When each pair was first suggested stays known, as do the best pairs of every run.
delete from candidate_history as last
where last.run_id = (select max(run_id) from candidate_history)
    and coalesce(last.overall_rank > 1000, true)
    and exists (
        select 1
        from candidate_history as earlier
        where earlier.run_id < last.run_id
            and earlier.fragment_id = last.fragment_id
            and earlier.candidate_id = last.candidate_id
            and earlier.scope = last.scope
    );

-- Only the newest run keeps its model and its evidence.
delete from finder_arrays;
delete from finder_clauses;
delete from finder_contributions;
delete from finder_families;
delete from finder_scopes;
delete from finder_weights;

-- Only a checkpoint frees their space for the new rows.
checkpoint mart;
