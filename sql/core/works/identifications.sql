-- The works and passages that the transcriptions hold. One row per stretch of a side that matches a work.
select
    t.fragment_id, t.side, m.passage, m.work, m.first_chapter, m.first_verse, m.last_chapter, m.last_verse, m.score,
    m.is_quotation, m.first_line, m.last_line, m.n_letters, m.first_letter, m.end_letter, m.stretch,
    m.transcription_id, t.fragment_ids, t.source
from matched_stretches as m
join transcriptions as t on m.transcription_id = t.transcription_id
order by t.fragment_ids, m.transcription_id, m.stretch
