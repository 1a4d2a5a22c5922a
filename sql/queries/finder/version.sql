-- What changes whenever the finder's answers could. One row.
select
    (select path from duckdb_databases() where database_name = 'mart') as path,
    refresh_id,
    refreshed_at::varchar as refreshed_at,
    (select max(run_id || ' ' || finished_at) from latest_runs where kind = 'find') as run
from mart_info
