-- How a classifier did on pairs that it had not seen. One row per run, trial and repeat.
-- Counts are weighted where a split by group had to drop sas non-joins.
create table evaluations (
    run_id integer,            -- The run.
    experiment varchar,        -- comparison, top_n, weighting or leakage.
    derivation varchar,        -- corrected or sas.
    split varchar,             -- group or pair.
    subset varchar,            -- The features, as named in feature_subsets.
    classifier varchar,        -- c45, bagged, boosted, ripper, part, random_forest or hist_boosting.
    weighting varchar,         -- none, balanced (classes weigh the same) or cost (false positives cost more).
    repeat integer,            -- The random split, from 1. Every trial uses the same splits.
    n_train bigint,            -- Training pairs.
    n_test bigint,             -- Test pairs.
    n_test_duplicates bigint,  -- Test pairs that are in the training set too.
    accuracy double,           -- The share of test pairs classified rightly.
    baseline_accuracy double,  -- What "never a join" scores.
    precision double,          -- The share of predicted joins that are joins; NULL if none is predicted.
    recall double,             -- The share of joins that are found.
    average_precision double,  -- The area under the precision-recall curve.
    true_positives double,     -- Joins called joins.
    false_positives double,    -- Non-joins called joins.
    false_negatives double,    -- Joins called non-joins.
    true_negatives double,     -- Non-joins called non-joins.
    prevalence double,         -- The share of known joins among all possible pairs of images.
    train_seconds double,      -- The processor time of training, on one core.
    n_rules integer,           -- RIPPER's or PART's rules, or C4.5's leaves.
    tree_size integer          -- C4.5's nodes.
)
