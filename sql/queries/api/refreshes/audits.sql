-- What the audits found in one refresh, findings first. One row per audit.
select audit, description, is_blocking, n_bad_rows, examples::varchar as examples
from audit_history
where refresh_id = $refresh_id
order by n_bad_rows desc, is_blocking desc, audit
