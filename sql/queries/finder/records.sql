-- What some records say, and where. One row per record.
select record_id, description, url from records where record_id in (select unnest($ids::varchar[]))
