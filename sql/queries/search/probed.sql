-- Keeps the words of the index that the probes find.
set variable search_probed = (
    with word_probes as (
        select unnest($probes::json::struct(
            term int, lookup text, closeness int, is_start boolean, first_initials int, n_initials int
        )[], recursive := true)
    )

    select to_json(list(words))::text from genizah_probed() as words
)
