-- Some pictures are given for more than one fragment. They are shown, but are no evidence.
-- Warns.
-- Says: {file} is given for {fragments}
select min(file) as file, string_agg(distinct fragment_id, ' + ' order by fragment_id) as fragments
from photographs
where is_shared
group by coalesce(sha256, path)
