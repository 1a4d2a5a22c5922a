-- A number for each of search_contents. One row per text.
-- Not published.
-- The largest source comes first, so that a change to a smaller one leaves its part of the index alone.
with measured as materialized (
    select kind, id, if(kind = 'classmark', '', source) as source, length(text)::integer as n_characters
    from search_contents
),

ranked as (
    select kind, source, row_number() over (order by sum(n_characters) desc, kind, source) as place
    from measured
    group by kind, source
)

select
    (row_number() over in_order)::integer as text_number,  -- Its number in the index.
    measured.kind,
    measured.id,
    measured.n_characters,                                 -- Its length.
    (ranked.place + sum(measured.n_characters) over in_order // 30000000)::integer as segment  -- The part of the index that holds it: one source's texts of one kind, up to 30 million characters.
from measured
join ranked on measured.kind = ranked.kind and measured.source = ranked.source
window in_order as (order by ranked.place, measured.id rows unbounded preceding)
order by text_number
