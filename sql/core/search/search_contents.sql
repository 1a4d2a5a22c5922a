-- The text that search reads. One row per record, transcribed side and catalogued classmark.
-- View.
select
    'record' as kind,   -- record, transcription or classmark.
    record_id as id,    -- Its record_id, transcription_id or fragment_id.
    source,             -- Its source's name.
    concat_ws(
        ' | ', case when not starts_with(concat(description), title) then title end, description, notes,
        authors, scribes, people, tags, place, date_text, language, support_text, extent_text, layout_text, condition
    ) as text           -- Its fields, with bars between them.
from records
union all
select 'transcription' as kind, transcription_id as id, source, concat_ws(' | ', text, editor) as text
from transcriptions
union all
select 'classmark' as kind, fragment_id as id, source, names as text
from search_classmarks
