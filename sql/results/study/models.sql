-- The first repeat's trees and rule sets, whole. One row per run and model.
create table models (
    run_id integer,         -- The run.
    classifier varchar,     -- c45, ripper or part.
    subset varchar,         -- The features, as named in feature_subsets.
    model_text varchar,     -- The model as WEKA would print it.
    prediction_sql varchar  -- An expression on pairs that gives its prediction.
)
