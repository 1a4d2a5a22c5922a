-- How often held-out partners were found. One row per run, method, scope, subset and measure.
create table finder_evaluations (
    run_id integer,     -- The run of `find --evaluate`.
    method varchar,     -- finder; measurements (the finder on those alone); descriptions (TF-IDF); thesis (C4.5); weight alone (the best pairs by weight); one member, beside the finder on whole groups; or manuscripts, beside linked candidates and nothing proposed.
    scope varchar,      -- all; distant (outside the query's folder); hard (distant, less the queries with a partner described in their words); or elsewhere (in other libraries).
    subset varchar,     -- all groups; those reserved from the finder's development; the joins within one source, by its name; or whole groups as queries. Joint edition and no joint edition cut a subset in two, by whether one edition has the texts of both query and partner.
    measure varchar,    -- hit@k, the share of queries with a partner in the top k; mrr, the mean of 1/rank to 100; retrieved, the share with a partner among all that was scored; or pairs@n, the share of the scope's best n pairs that are hidden joins, and groups@n, which counts each group once. The others are measures of manuscripts as clusters, which docs/evaluation/manuscripts.md defines.
    value double,       -- The measure, from 0 to 1.
    low double,         -- The lower end of its 95% interval, from resampling groups. For the best pairs, the worst fold.
    high double,        -- The upper end, or the best fold.
    n_queries integer,  -- Fragments asked about.
    n_groups integer    -- The groups of joins that they are in.
)
