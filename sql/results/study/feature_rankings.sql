-- Features ranked one at a time, over ten folds. One row per run, method and feature.
create table feature_rankings (
    run_id integer,     -- The run.
    method varchar,     -- chi_squared, info_gain, gain_ratio or relieff.
    feature varchar,    -- The column of pairs.
    rank integer,       -- Its place by mean rank; 1 is best.
    mean_rank double,   -- Its mean rank over the folds.
    std_rank double,    -- The standard deviation of that rank.
    mean_score double,  -- Its mean score over the folds.
    std_score double    -- The standard deviation of that score.
)
