-- The records whose own words give, correct or cast doubt on their years. One row per record.
-- Not published.
-- Made in parts.
-- Filled from stg_records.
-- Filled from raw_sources.
create table checked_dates (
    record_id varchar,   -- The record.
    year_from integer,   -- The earliest year CE.
    year_to integer,     -- The latest year CE.
    words varchar,       -- The words of its description that give these years, if they do.
    other_from integer,  -- The first of the years that it also states, and that do not count.
    other_to integer,    -- The last of them.
    is_doubted boolean   -- Whether nothing shows which of the two is right.
)
