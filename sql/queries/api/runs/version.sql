-- What the published tables hold, apart from verdicts and the logs. One row.
select
    refresh_id,
    refreshed_at::varchar as refreshed_at,
    (select max(finished_at)::varchar from runs) as last_run_at,
    (
        select sum(hash(table_name, column_count, estimated_size)) from duckdb_tables()
        where database_name = 'mart' and table_name not in ('verdict_history', 'refreshes', 'jobs')
    ) as tables,
    (select sum(hash(view_name, column_count)) from duckdb_views() where database_name = 'mart') as views
from mart_info
