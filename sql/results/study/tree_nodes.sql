-- The nodes of the first repeat's trees. One row per run, model and node.
create table tree_nodes (
    run_id integer,       -- The run.
    classifier varchar,   -- c45.
    subset varchar,       -- The features, as named in feature_subsets.
    node integer,         -- Its place in the printed tree; the root is 1.
    parent integer,       -- The node above it; NULL for the root.
    depth integer,        -- The tests on the way to it.
    feature varchar,      -- The column of pairs that the last of those tests; NULL for the root.
    operator varchar,     -- <= or > against the threshold, or = against the level.
    threshold double,     -- The number that a numeric feature is compared with.
    level varchar,        -- The value that a nominal feature is compared with.
    n_pairs double,       -- The training pairs that reach it.
    n_joins double,       -- The joins among them.
    rule_number integer   -- For a leaf, its row in rules.
)
