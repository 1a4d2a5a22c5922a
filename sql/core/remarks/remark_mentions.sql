-- The corrected people and places, as search_mentions would have them. One row per fragment and role.
with words as (
    select texts.text_number, texts.fragment_number, names.role, names.names, places.position, places.spelling, fold_rules(places.spelling) as folded
    from corrected_names as names
    join remark_texts as texts on names.fragment_id = texts.fragment_id and names.field = texts.field
    join remark_places as places on texts.text_number = places.text_number
)

select
    if(role = 'place', 'place', 'person') as heading,  -- person or place.
    string_agg(word_key, ' ' order by position) filter (names <> '' and not fold_is_title(word_key)) as name,  -- The keys of all its names, if any.
    role,
    text_number,
    fragment_number,
    max(position) as n_words  -- Their length.
from (select *, fold_key(spelling, folded) as word_key from words) as keyed
group by role, text_number, fragment_number
order by text_number
