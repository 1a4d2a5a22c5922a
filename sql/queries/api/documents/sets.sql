-- The runs of one `documents` command, newest first.
select document_sets.run_id, source, n_images, n_skipped, protocol, caveat, settings ->> 'budget' as budget
from document_sets
join runs on runs.run_id = document_sets.run_id
where runs.kind = $kind
order by document_sets.run_id desc
