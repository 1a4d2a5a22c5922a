-- Listed joins: FGP's JOINS.TXT, a joins file, or a table's column. One row per line that could be split.
create table raw_joins (
    source_name varchar,  -- The source.
    file varchar,         -- The file's name.
    line bigint,          -- The line in that file, from 1.
    join_id varchar,      -- The join.
    inv_id varchar        -- One of its fragments.
)
