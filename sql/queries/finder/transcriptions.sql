-- The sides that belong to one fragment alone. One that runs across a join gives the join away.
-- Unless $with_copies, a side is left out if works make up most of it: its wording is theirs.
-- $unseen matches all but the letters on the manuscript.
with held as (
    select transcription_id, sum(n_letters) as n_letters
    from identifications
    where not is_quotation and not $with_copies
    group by transcription_id
)

select fragment_id, side, text
from transcriptions
left join held using (transcription_id)
where fragment_id is not null and ($sources::varchar[] is null or list_contains($sources, source))
    and case
        when held.n_letters is null then true
        when 2 * held.n_letters > length(text) then false  -- Most copies are spared the slow count.
        else 2 * held.n_letters <= length(regexp_replace(text, $unseen, '', 'g'))
    end
order by fragment_id, source, document, file, line, transcription_id
