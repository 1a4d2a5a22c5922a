-- Record what an audit found in this refresh.
insert into audit_history (refresh_id, audit, description, is_blocking, n_bad_rows, examples)
select refresh_id, $1, $2, $3, $4, $5 from build_number
