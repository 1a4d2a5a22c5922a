-- The sides that belong to one fragment alone. One that runs across a join gives the join away.
select fragment_id, side, text
from transcriptions
where fragment_id is not null and ($sources::varchar[] is null or list_contains($sources, source))
order by fragment_id, source, document, file, line, transcription_id
