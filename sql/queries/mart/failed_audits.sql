-- What the audits of the refresh that is running have found, as JSON. One row.
select to_json(list(audit_history order by audit))
from audit_history
where refresh_id = ? and n_bad_rows > 0
