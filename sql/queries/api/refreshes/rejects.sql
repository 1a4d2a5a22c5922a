-- The input that was not used for one reason. One row per line, and at most 1,000.
select file, line, reason, content
from rejected_rows
where coalesce(source_name, source) = $source_name and split_part(reason, ':', 1) = $reason
order by file, line, reason, content
limit 1000
