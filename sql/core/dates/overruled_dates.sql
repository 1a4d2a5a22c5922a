-- The records whose years do not count for a fragment, because another source corrects them.
-- fragment_conflicts has both dates. One row per record and fragment.
select fragment_id, record_id from date_precedence where is_overruled order by fragment_id, record_id
