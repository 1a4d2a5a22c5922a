with word_probes as (
    select unnest($1::json::struct(term int, lookup text, closeness int, is_start boolean, first_initials int, n_initials int)[], recursive := true)
)

select to_json(list(words)) as probed from genizah_probed() as words
