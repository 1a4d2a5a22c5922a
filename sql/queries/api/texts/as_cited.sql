-- Rows like those of identifications, in the terms of fragment_passages. One row per passage.
with given as (
    select unnest($passages::struct(
        work varchar, first_chapter integer, first_verse integer, last_chapter integer, last_verse integer,
        first_letter integer, end_letter integer
    )[], recursive := true)
)

select
    coalesce(works.translates, works.work) as work, works.corpus, works.numbering = 'folio' as is_folio,
    first_chapter * 1000 + first_verse as first_place, last_chapter * 1000 + last_verse as last_place,
    works.work as identified_work, first_letter, end_letter
from given
join works on given.work = works.work
order by all
