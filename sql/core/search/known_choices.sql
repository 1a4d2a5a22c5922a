-- The libraries, languages and materials that a filter takes, whatever the mart holds. One row per choice.
-- Not published.
create table known_choices (
    name varchar,   -- The filter.
    choice varchar  -- What it may be given.
)
