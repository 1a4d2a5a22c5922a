-- The manuscripts as the newest run of `find` left them. Each is a tree of known books and single
-- fragments, linked by candidates. manuscript_leaves has them as they stand now. One row per fragment.
create table proposed_leaves (
    run_id integer,         -- The run.
    manuscript_id varchar,  -- The manuscript. It keeps its id from run to run.
    fragment_id varchar,    -- The fragment.
    turn integer,           -- 0 for the largest known book, and then counted outwards. A known book's leaves have one turn.
    matches_id varchar,     -- For one leaf of each later turn, the leaf of an earlier turn that it is a candidate for.
    score double            -- The probability of that join. NULL where it cannot be calibrated.
)
