-- What the index of the transcriptions holds. One row per side.
select text from transcriptions order by transcription_id
