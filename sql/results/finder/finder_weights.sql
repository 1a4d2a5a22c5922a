-- The newest run's model. A comparison contributes the sum of its terms times their weights. One row per term.
create table finder_weights (
    family varchar,      -- The family of evidence.
    comparison varchar,  -- What is compared.
    term varchar,        -- The term. `offset` is 1 wherever the comparison can be made.
    weight double,       -- Its weight, in natural log odds.
    prior double         -- The weight that it would have with no joins to learn from.
)
