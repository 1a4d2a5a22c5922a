-- One row if the mart has a macro named search that a user made.
select 1
from duckdb_functions()
where database_name = 'mart' and schema_name = 'main' and lower(function_name) = 'search'
    and comment is distinct from 'Searches the mart. Each refresh makes it anew.'
