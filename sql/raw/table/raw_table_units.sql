-- How many of each column's unit make an inch. One row per table.
create table raw_table_units (
    source_name varchar,      -- The source.
    height double,            -- For raw_table_rows.height.
    width double,             -- For raw_table_rows.width.
    avg_line_height double,   -- For raw_table_rows.avg_line_height.
    avg_line_spacing double,  -- For raw_table_rows.avg_line_spacing.
    left_margin double,       -- For raw_table_rows.left_margin.
    right_margin double,      -- For raw_table_rows.right_margin.
    top_margin double,        -- For raw_table_rows.top_margin.
    bottom_margin double,     -- For raw_table_rows.bottom_margin.
    written_height double,    -- For raw_table_rows.written_height.
    written_width double      -- For raw_table_rows.written_width.
)
