-- The tables that a refresh keeps, ours and users', and the derived ones if asked. One row per table.
select format('mart."{}"."{}"', replace(schema_name, '"', '""'), replace(table_name, '"', '""'))
from duckdb_tables()
where database_name = 'mart'
    and (? or schema_name <> 'main' or table_name not in (select table_name from data_dictionary where is_derived))
order by schema_name, table_name
