-- What repeated rows and shared manuscripts add to a score. One row per model, derivation and split.
select * exclude (run_id) from leakage where run_id = $run_id
