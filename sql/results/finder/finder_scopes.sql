-- What the newest run's probabilities rest on. One row per scope.
create table finder_scopes (
    scope varchar,          -- all, distant or elsewhere.
    n_groups integer,       -- The known groups that have a join in this scope to learn from.
    n_found integer,        -- Those of them that the finder rediscovers, which calibrate it.
    is_calibrated boolean,  -- Whether they are enough for a probability.
    basis varchar           -- All this, in a sentence.
)
