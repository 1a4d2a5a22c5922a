-- The index is sorted 30 million characters at a time, which bounds its memory. One row per text.
-- Not published.
select
    text_number,
    (sum(n_characters) over (order by text_number) // 30000000)::integer as batch
from search_texts
