-- What tells each column of the table $1 from any other, as digest_rows.sql does its rows. One row.
-- Each value counts with its place, so columns that are as they were also stand side by side as they did.
select sum(hash(hash(digested_place, case
    when typeof(columns(* exclude (digested_place))) like 'VARCHAR%'
        then hash(columns(* exclude (digested_place))::varchar, '1234' || columns(* exclude (digested_place))::varchar)
    else hash(columns(* exclude (digested_place)))
end)))
from (select row_number() over () as digested_place, * from query_table($1)) as placed
