-- All that there is to a table of the mart besides its rows. One row per table.
select t.table_name, t.sql, t.index_count, t.comment, list(c.comment order by c.column_index)
from duckdb_tables() as t
join duckdb_columns() as c on t.table_oid = c.table_oid
where t.database_name = 'mart' and t.schema_name = 'main'
group by t.table_name, t.sql, t.index_count, t.comment
