-- Log the end of a refresh (SQLite, and the mart's copy).
update refreshes
set status = $status, finished_at = $finished_at, inputs = $inputs, error = $error,
    failed_audits = $failed_audits, failed_rows = $failed_rows
where refresh_id = $refresh_id
