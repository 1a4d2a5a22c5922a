-- Some lines could not be used, in whole or in part. The table rejected_rows lists them.
-- Is only recorded.
select file, line, reason
from rejected_rows
where source in ('images', 'joins', 'table')
