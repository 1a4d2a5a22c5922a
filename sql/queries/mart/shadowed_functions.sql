-- The names of DuckDB's functions that a user has given to a macro in the mart. One row per name.
select lower(function_name)
from duckdb_functions()
where database_name in ('mart', 'system') and schema_name = 'main'
group by lower(function_name)
having count(distinct database_name) = 2
