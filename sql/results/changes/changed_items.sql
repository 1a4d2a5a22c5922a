-- What each refresh after the first added, lost or changed. One row per fragment, join or value.
create table changed_items (
    refresh_id integer,         -- The refresh.
    kind varchar,               -- fragments or joins.
    change varchar,             -- added, lost or changed.
    fragment_id varchar,        -- The fragment; of a join, the one with the lower id.
    other_fragment_id varchar,  -- Of a join, the fragment with the higher id.
    field varchar,              -- Of a changed fragment, the column of fragments.
    old_value varchar,          -- What it held before.
    new_value varchar           -- What it held afterwards.
)
