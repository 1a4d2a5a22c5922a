-- The extra columns that the settings name. One row per source and column.
create table raw_extra_columns (
    source_name varchar,  -- The source.
    name varchar,       -- The column's name in lower case, with underscores between its words.
    heading varchar,    -- Its name in the source table.
    is_numeric boolean  -- True for numbers, false for categories.
)
