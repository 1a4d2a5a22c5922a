-- The people and passages that each text mentions. One row per mention.
-- Not published.
with passages as (
    select coalesce(items.item_id, cited.record_id) as text_id, cited.*
    from record_passages as cited
    left join record_items as items
        on cited.record_id = items.record_id and items.item_number > 0 and list_has_any(cited.fragment_ids, items.fragment_ids)
),

mentions as (
    select
        text_id, corpus as heading, book as name, citation as written,
        first_chapter * 1000 + coalesce(first_verse, 0) as first_place,
        last_chapter * 1000 + coalesce(last_verse, 999) as last_place,
        corpus = 'Babylonian Talmud' or (corpus = 'Jerusalem Talmud' and regexp_matches(citation, '\d[a-d]\b|fol\.')) as is_folio
    from passages
    union
    select record_id, 'person' as heading, name_key as name, name as written, 0 as first_place, 0 as last_place,
        false as is_folio
    from record_names
    where role <> 'place'
)

select
    mentions.heading, mentions.name, mentions.written, mentions.first_place, mentions.last_place, mentions.is_folio,
    numbers.text_number, numbers.segment
from mentions
join text_numbers as numbers on numbers.kind = 'record' and mentions.text_id = numbers.id
