-- What each run of `find` suggested. One row per run, fragment, scope and candidate.
-- Of an earlier run, the pairs stay that no still earlier run had suggested, and its best pairs.
create table candidate_history (
    run_id integer,               -- The run.
    fragment_id varchar,          -- The fragment in hand.
    candidate_id varchar,         -- A fragment that may join it.
    scope varchar,                -- all; distant, outside the fragment's folder; or elsewhere, in other libraries.
    rank integer,                 -- 1 for the fragment's best candidate in that scope.
    score decimal(7, 6),          -- The probability of a join, from 0 to 1. NULL where it cannot be calibrated.
    overall_rank integer,         -- The pair's place among the scope's best 20,000, on one of its two rows. The best 2,000 related pairs follow those.
    image_id varchar,             -- The fragment's image that matches best, unless it has the fragment's id.
    candidate_image_id varchar,   -- The candidate's image that matches it, likewise.
    is_copied boolean,            -- Whether the descriptions are nearly the same, and so perhaps copied.
    is_thin boolean,              -- Whether there was too little to compare.
    weight decimal(7, 2),         -- The sum of the families' contributions, in natural log odds.
    pair integer,                 -- The pair's number within its run.
    record_id varchar,            -- The fragment's record that matches best, unless it is its first.
    candidate_record_id varchar,  -- The candidate's record that matches it, likewise.
    is_circumstantial boolean,    -- Whether nothing but their shelves could be compared.
    is_retold boolean,            -- Whether the descriptions tell of the same contents, if in other words.
    repeats_passage boolean,      -- Whether both contain the same passage.
    relation varchar,             -- What the pair would be: sheet, pieces of one leaf or document; codex, leaves of one book; or related, which is no join.
    promise decimal(5, 2)         -- The natural log odds by which candidates are ordered. They are rough where there is no score.
)
