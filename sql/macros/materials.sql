-- The materials that a text names, in its order and under one name each.
create or replace temp macro materials(words) as list_transform(
    regexp_extract_all(
        lower(words), 'paper|chart|vellum|parchment|perg|papyrus|cloth|leather|cardboard|mixed|נייר|קלף'
    ),
    lambda word: case
        when word in ('parchment', 'perg', 'קלף') then 'vellum'
        when word in ('chart', 'נייר') then 'paper'
        else word
    end
)
