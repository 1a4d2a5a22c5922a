-- What each family of evidence is worth. One row per run, family, role, scope, subset and measure.
create table family_evaluations (
    run_id integer,     -- The run of `find --evaluate`.
    family varchar,     -- The family, or a name for several.
    role varchar,       -- alone, among the fragments that have its data; or without, for the finder less it.
    scope varchar,      -- As in finder_evaluations.
    subset varchar,     -- As there.
    measure varchar,    -- As there.
    value double,       -- The measure, from 0 to 1.
    low double,         -- The lower end of its 95% interval, from resampling groups.
    high double,        -- The upper end.
    n_queries integer,  -- Fragments asked about.
    n_groups integer    -- The groups of joins that they are in.
)
