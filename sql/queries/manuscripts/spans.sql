-- The runs of text that fragments hold. One row per fragment and run.
select
    spans.fragment_id, work, is_folio, first_place, last_place, span_start, span_end,
    first_place = last_place and coalesce(genres.is_document, false) as is_quoted
from passage_spans as spans
join fragments on spans.fragment_id = fragments.fragment_id
left join genres on fragments.genre = genres.genre
order by span_start, span_end, spans.fragment_id
