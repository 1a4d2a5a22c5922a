-- Where each line of an identified stretch stands in its work. One row per side, stretch and line.
with lines as (
    select transcription_id, stretch, work, unnest(lines) as placed from matched_stretches
)

select
    transcription_id,
    stretch,
    placed.line as line,  -- The line, counted from 1 without blank ones.
    work,
    placed.chapter as chapter,  -- The chapter or folio in which it begins.
    placed.verse as verse,  -- The verse, paragraph or side in which it begins.
    placed.start as first_letter,  -- Where it starts, counting the work's letters from 0.
    placed."end" as end_letter,  -- The first of the work's letters that is after it.
    placed.letters as n_letters,  -- Its letters that are placed in the work.
    placed.line_letters as n_line_letters  -- All its letters.
from lines
order by transcription_id, stretch, line
