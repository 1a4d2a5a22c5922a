-- Where the records name a person or cite a passage. One row per mention.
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
    mentions.heading,      -- `person`, or a passage's corpus.
    mentions.name,         -- The name's key, or the book.
    mentions.first_place,  -- A thousand times the first chapter, and the verse.
    mentions.last_place,   -- The same, for the passage's end.
    mentions.is_folio,     -- Whether those count folios and sides, and not chapters and verses.
    texts.text_number,
    len(fold_tokens(left(texts.text, greatest(instr(texts.text, mentions.written) - 1, 0))))::integer + 1 as position,  -- Its first word's place.
    len(fold_tokens(mentions.written))::integer as n_words  -- Its length.
from mentions
join search_texts as texts on texts.kind = 'record' and mentions.text_id = texts.id
order by all
