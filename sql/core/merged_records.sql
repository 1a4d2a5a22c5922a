-- Each field from the first record that gives it. Fields that make sense only together, such as
-- the counts of lines, come from one record. One row per fragment that has a record.
-- Not published.
-- View.
with itemised as (
    select record_id, fragment_id, arg_max_null(description, item_number) as description
    from (select *, unnest(fragment_ids) as fragment_id from record_items) as items
    group by record_id, fragment_id
),

-- A folio gets only what is said of it, and only those titles.
claims as (
    select
        members.fragment_id,
        members.precedence,
        r.* exclude (title, subject, description, genre),
        if(own.record_id is null, r.description, own.description) as description,
        if(own.record_id is null or not contains(r.title, '; '), r.title, nullif(array_to_string(
            list_filter(split(r.title, '; '), lambda piece: contains(own.description, piece)), '; '
        ), '')) as own_title,
        subject_of(own_title) as subject,
        if(own.record_id is null, r.genre, genre_of(own_title, own.description)) as genre,
        if(r.n_lines is null, 1000000, 0) + members.precedence as by_lines,
        dated.precedence as by_date,
        if(r.subject is null, 1000000, 0) + members.precedence as by_title
    from record_fragments as members
    join records as r on members.record_id = r.record_id
    join date_precedence as dated on members.fragment_id = dated.fragment_id and members.record_id = dated.record_id
    left join itemised as own on members.fragment_id = own.fragment_id and members.record_id = own.record_id
)

select
    fragment_id,
    arg_min(height_cm, precedence) as height_cm,
    arg_min(width_cm, precedence) as width_cm,
    arg_min(leaf_width_cm, precedence) as leaf_width_cm,
    arg_min(n_lines, precedence) as n_lines,
    arg_min_null(n_lines_recto, by_lines) as n_lines_recto,
    arg_min_null(n_lines_verso, by_lines) as n_lines_verso,
    arg_min_null(n_lines_min, by_lines) as n_lines_min,
    arg_min_null(n_lines_max, by_lines) as n_lines_max,
    arg_min(n_columns, precedence) as n_columns,
    arg_min(n_leaves, precedence) as n_leaves,
    arg_min(is_bifolio, precedence) as is_bifolio,
    arg_min(material, precedence) as material,
    arg_min(language, precedence) as language,
    arg_min(main_language, precedence) as main_language,
    arg_min(condition, precedence) as condition,
    arg_min(is_torn, precedence) as is_torn,
    arg_min(own_title, by_title) as title,                -- The catalogue's title.
    arg_min(subject, precedence) as subject,              -- The first heading of the title.
    arg_min(genre, (genre = 'other document', precedence)) as genre,  -- One of genres, from the first record that names one; `other document` counts last.
    arg_min(description, precedence) as description,      -- The summary of its contents.
    arg_min(notes, precedence) as notes,
    arg_min(authors, precedence) as authors,
    arg_min(scribes, precedence) as scribes,
    arg_min(people, precedence) as people,
    arg_min(place, precedence) as place,
    arg_min(date_text, by_date) as date_text,
    arg_min_null(year_from, by_date) as year_from,
    arg_min_null(year_to, by_date) as year_to,
    arg_min(height_text, precedence) as height_text,
    arg_min(width_text, precedence) as width_text,
    arg_min(extent_text, precedence) as extent_text,
    arg_min(layout_text, by_lines) as layout_text,
    arg_min(support_text, precedence) as support_text,
    arg_min(viewer_url, precedence) as viewer_url,
    arg_min(image_url, precedence) as image_url,
    arg_min(file, precedence) as file,
    arg_min(line, precedence) as line
from claims
group by fragment_id
