-- The pairs whose verdict changed when the mart was brought to a newer format, which reads the same
-- history by other rules. One row per pair and migration.
create table migrated_verdicts (
    migrated_at timestamptz,  -- When.
    fragment_id_1 varchar,    -- The fragment with the lower id.
    fragment_id_2 varchar,    -- The fragment with the higher id.
    old_verdict varchar,      -- join, not_join, unsure or disputed; NULL if none counted.
    new_verdict varchar,      -- The same, afterwards.
    detail varchar            -- The change in words.
)
