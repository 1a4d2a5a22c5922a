-- The rules of the first repeat's models; a tree gives one per leaf. One row per run, model and rule.
create table rules (
    run_id integer,         -- The run.
    classifier varchar,     -- c45, ripper or part.
    subset varchar,         -- The features, as named in feature_subsets.
    rule_number integer,    -- From 1. RIPPER's and PART's rules apply in this order.
    rule varchar,           -- The rule in words.
    n_conditions integer,   -- The tests in it.
    predicts_join boolean,  -- Whether it says "join".
    covered double,         -- The training pairs that it covers.
    wrong double,           -- Those of them that it gets wrong.
    condition_sql varchar   -- A condition on pairs that picks the rows it covers. NULL after a list's first 300.
)
