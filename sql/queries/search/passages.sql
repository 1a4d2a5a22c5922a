prepare search_passages as
with typed_terms as (
    select unnest($terms::text::json::struct(
        part int, term int, unit int, ends_unit boolean, operator text, is_prefix boolean, piece text, spelling text, folded text, word_key text
    )[], recursive := true)
),

search_books as (
    select unnest(columns(*)) from (select unnest($books::text::json::struct(name_key text[], corpus text[], book text[], last_chapter int[])))
)

select to_json(list(passages)) as passages from genizah_passages() as passages;

execute search_passages(terms := getvariable('search_inputs')['terms'], books := getvariable('search_inputs')['books'])
