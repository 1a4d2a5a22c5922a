-- The mart's tables and views, users' own included. One row per column.
with objects as (
    select table_name, comment, null as definition from duckdb_tables() where database_name = 'mart' and schema_name = 'main'
    union all
    select view_name, comment, sql from duckdb_views() where database_name = 'mart' and schema_name = 'main'
)

select
    c.table_name, objects.comment as purpose, c.column_name, lower(c.data_type) as data_type, c.comment as meaning,
    objects.definition, c.table_name in (select table_name from data_dictionary) as is_ours
from duckdb_columns() as c
join objects on c.table_name = objects.table_name
where c.database_name = 'mart' and c.schema_name = 'main'
order by c.table_name, c.column_index
