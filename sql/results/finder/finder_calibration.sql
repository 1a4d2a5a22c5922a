-- Probabilities beside outcomes, with a fifth of the joins hidden at a time. One row per run, scope and band.
create table finder_calibration (
    run_id integer,       -- The run of `find --evaluate`.
    bin_low double,       -- The band's lowest probability.
    bin_high double,      -- Its highest.
    n_pairs bigint,       -- Suggestions in the band, over all folds.
    mean_score double,    -- Their mean probability.
    share_joined double,  -- The share of them that were hidden joins.
    scope varchar         -- The scope. One that cannot be calibrated has no rows.
)
