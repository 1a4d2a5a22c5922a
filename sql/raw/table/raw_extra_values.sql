-- The values in the extra columns. One row per line and column that has a value.
create table raw_extra_values (
    source_name varchar,  -- The source.
    line bigint,    -- The line of the source table.
    name varchar,   -- The extra column.
    number double,  -- The value, in a column of numbers.
    label varchar   -- The value, in a column of categories.
)
