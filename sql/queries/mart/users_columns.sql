-- The columns that users have added to the tables that a refresh makes anew. One row per table.
select table_name, string_agg(column_name, ', ' order by column_index)
from duckdb_columns()
anti join data_dictionary using (table_name, column_name)
where database_name = 'mart' and schema_name = 'main'
    and table_oid in (select table_oid from duckdb_tables())
    and table_name in (select table_name from data_dictionary where is_derived)
group by table_name
order by table_name
