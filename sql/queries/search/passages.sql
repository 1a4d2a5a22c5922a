-- One row: the passages among the typed words.
set variable search_books = (select to_json([list(name_key), list(corpus), list(book), list(last_chapter::text)])::text from search_books);

prepare search_passages as
with typed_terms as (
    select unnest($terms::text::json::struct(
        part int, term int, unit int, ends_unit boolean, operator text, is_prefix boolean, piece text, spelling text, folded text, word_key text
    )[], recursive := true)
),

search_books as (
    select unnest(lists[1]) as name_key, unnest(lists[2]) as corpus, unnest(lists[3]) as book, unnest(lists[4])::integer as last_chapter
    from (select $books::text::json::text[][] as lists)
)

select to_json(list(passages)) as passages from genizah_passages() as passages;

execute search_passages(terms := getvariable('search_inputs').terms::text, books := getvariable('search_books'))
