-- Each of search_contents under a number, by which a search fetches the few that it shows. One row per text.
select
    (row_number() over (order by kind, id))::integer as text_number,  -- Its number in the index.
    kind,
    id,
    source,
    text,
    length(text)::integer as n_characters                             -- Its length.
from search_contents
order by text_number
