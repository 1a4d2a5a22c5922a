-- The tests of each of the rules. One row per run, model, rule and test.
create table rule_conditions (
    run_id integer,       -- The run.
    classifier varchar,   -- c45, ripper or part.
    subset varchar,       -- The features, as named in feature_subsets.
    rule_number integer,  -- The rule, as in rules.
    position integer,     -- The test's place in it, from 1.
    feature varchar,      -- The column of pairs that is tested.
    operator varchar,     -- <=, >= or > against the threshold, or = against the level.
    threshold double,     -- The number that a numeric feature is compared with.
    level varchar         -- The value that a nominal feature is compared with.
)
