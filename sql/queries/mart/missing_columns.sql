-- Our columns that a user has dropped or renamed. One row per table.
select table_name, string_agg(column_name, ', ' order by position)
from data_dictionary
anti join (from duckdb_columns() where database_name = 'mart' and schema_name = 'main') using (table_name, column_name)
group by table_name
order by table_name
