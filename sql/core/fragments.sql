-- Every fragment that a source describes or links, with scholars' corrections in place of what the
-- sources say. One row per classmark.
-- View.
select
    source_fragments.* replace (
        coalesce(c.height_cm, source_fragments.height_cm) as height_cm,
        coalesce(c.width_cm, source_fragments.width_cm) as width_cm,
        coalesce(c.leaf_width_cm, source_fragments.leaf_width_cm) as leaf_width_cm,
        case when c.height_cm is null then source_fragments.height_text end as height_text,
        case when c.width_cm is null then source_fragments.width_text end as width_text,
        coalesce(c.is_bifolio, source_fragments.is_bifolio) as is_bifolio,
        coalesce(c.n_lines, source_fragments.n_lines) as n_lines,
        case when c.n_lines is null then source_fragments.n_lines_recto end as n_lines_recto,
        case when c.n_lines is null then source_fragments.n_lines_verso end as n_lines_verso,
        case when c.n_lines is null then source_fragments.n_lines_min end as n_lines_min,
        case when c.n_lines is null then source_fragments.n_lines_max end as n_lines_max,
        coalesce(c.n_columns, source_fragments.n_columns) as n_columns,
        case when coalesce(c.n_lines, c.n_columns) is null then source_fragments.layout_text else c.layout_text end as layout_text,
        coalesce(c.material, source_fragments.material) as material,
        coalesce(c.support_text, source_fragments.support_text) as support_text,
        coalesce(c.language, source_fragments.language) as language,
        coalesce(c.main_language, source_fragments.main_language) as main_language,
        coalesce(c.title, source_fragments.title) as title,
        coalesce(c.subject, source_fragments.subject) as subject,
        coalesce(c.description, source_fragments.description) as description,
        coalesce(c.genre, source_fragments.genre) as genre,
        nullif(coalesce(c.authors, source_fragments.authors), '') as authors,
        nullif(coalesce(c.scribes, source_fragments.scribes), '') as scribes,
        nullif(coalesce(c.people, source_fragments.people), '') as people,
        nullif(coalesce(c.place, source_fragments.place), '') as place,
        coalesce(c.date_text, source_fragments.date_text) as date_text,
        case when c.date_text is null then source_fragments.year_from else c.year_from end as year_from,
        case when c.date_text is null then source_fragments.year_to else c.year_to end as year_to
    )
from source_fragments
left join corrected_values as c on source_fragments.fragment_id = c.fragment_id
