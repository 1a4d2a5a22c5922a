-- The refresh that is running. It stands apart from build_settings, since it always changes. One row.
create table build_number (
    refresh_id integer  -- The refresh that made the derived tables.
)
