-- A checksum of all that placed_stretches.sql reads. One row.
-- The text comes twice for the reason that digests.sql gives.
select sum(hash(
    found.fragment_id, found.source, work, passage, first_letter, end_letter, n_letters, text, concat('1234', text)
))::varchar as checksum
from identifications as found
join transcriptions using (transcription_id)
where not is_quotation and found.fragment_id is not null
