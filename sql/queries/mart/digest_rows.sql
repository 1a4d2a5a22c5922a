-- What tells the rows of the table $1 from any others, in whatever order they stand. One row per
-- value of its column $2, which may be `whole`.
select
    struct_extract(struct_pack(*columns(*), whole := null::integer), $2) as part,
    count(*),
    -- DuckDB's hash does not see where a list ends, and often misses a change to two letters if each
    -- is the last of eight bytes. So text is hashed once more, four bytes on.
    sum(hash(hash(unpack(case
        when typeof(columns(*)) like 'VARCHAR%' then hash(columns(*)::varchar, '1234' || columns(*)::varchar)
        else hash(columns(*))
    end))))
from query_table($1)
group by 1
order by 1
