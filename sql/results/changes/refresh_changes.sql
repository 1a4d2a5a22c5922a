-- How each published refresh differs from the mart before it. One row per refresh and kind.
create table refresh_changes (
    refresh_id integer,  -- The refresh.
    kind varchar,        -- fragments, joins (as pairs of fragments) or pairs.
    n_rows bigint,       -- How many the mart held afterwards.
    n_added bigint,      -- How many were new.
    n_lost bigint,       -- How many were gone.
    n_changed bigint     -- How many fragments stayed, with another value.
)
