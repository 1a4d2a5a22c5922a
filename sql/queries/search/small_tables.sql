select
    (select to_json(t) from (select list(columns(*)) from letter_forms) as t) as letter_forms,
    (select to_json(t) from (select list(columns(* exclude (headword))) from vocabulary) as t) as vocabulary,
    (select to_json(t) from (select list(columns(*)) from search_books) as t) as books
