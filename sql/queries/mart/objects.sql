-- The mart's tables and views, ours and users'. One row per object.
select lower(table_name), 'table' from duckdb_tables() where database_name = 'mart' and schema_name = 'main'
union all
select lower(view_name), 'view' from duckdb_views() where database_name = 'mart' and schema_name = 'main'
