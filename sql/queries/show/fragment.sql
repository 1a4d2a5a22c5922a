-- A fragment, with its other names. One row.
select
    fragment_id, classmark, library, collection, folder, height_cm, width_cm, n_lines, n_columns,
    material, language, date_text,
    (
        select string_agg(alias, '; ' order by alias)
        from aliases
        where aliases.fragment_id = $fragment_id and kind <> 'classmark'
    ) as other_names
from fragments
where fragment_id = $fragment_id
