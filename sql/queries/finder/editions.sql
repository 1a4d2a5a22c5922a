-- The editions that each fragment's own text comes from. One row per fragment and edition.
select distinct fragment_id, source, document
from transcriptions
where fragment_id is not null
