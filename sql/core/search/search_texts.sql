-- A number for each of search_contents. One row per text.
select
    (row_number() over (order by kind, id))::integer as text_number,  -- Its number in the index.
    kind,
    id,
    n_characters                                                      -- Its length.
from (select kind, id, length(text)::integer as n_characters from search_contents) as measured
order by text_number
