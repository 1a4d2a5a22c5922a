-- Splink's input, from the fragments and their cleaned descriptions. One row per fragment with a record.
with traits as (
    select
        (row_number() over (order by md5(fragment_id)) - 1)::integer as unique_id,
        fragment_id,
        described.description,
        ln(nullif(height_cm, 0)) as height,
        ln(nullif(width_cm, 0)) as width,
        ln(nullif(leaf_width_cm, 0)) as leaf_width,
        ln(nullif(n_lines, 0)) as lines,
        height - ln(nullif(coalesce(n_lines_max, n_lines), 0)) as height_per_line,
        material, n_columns, is_bifolio, is_torn,
        concat(
            height_cm is null, n_lines is null, n_lines_recto is null, n_lines_verso is null, n_lines_min = n_lines_max
        ) as counts_given
    from described
    join fragments using (fragment_id)
),

tokens as (
    select unique_id, regexp_extract_all(lower(strip_accents(description)), '[\p{L}\p{M}]+') as terms
    from traits
),

uses as (
    select unique_id, term, count(*) over (partition by term) as n_records
    from (select unique_id, unnest(list_distinct(terms)) as term from tokens)
    where length(term) > 3
),

-- Rare: in at most one record in fifty. A word of one record matches nothing.
rarest as (
    select unique_id, list(term order by n_records, term)[:8] as words
    from uses
    where n_records between 2 and (select count(*) / 50 from described)
    group by unique_id
)

select
    d.unique_id, d.fragment_id, d.height, d.width, d.leaf_width, d.lines, d.height_per_line,
    d.material, d.n_columns, d.is_bifolio, d.is_torn, d.counts_given, f.language, f.title, f.folder,
    nullif(concat_ws(';', f.authors, f.scribes), '') as people,
    round(f.height_cm) as rounded_height,
    dense_rank() over (order by f.sort_key) as place,
    nullif(array_to_string(tokens.terms[:6], ' '), '') as opening,
    rarest.words,
    if(j.group_id is null, d.unique_id, min(d.unique_id) over (partition by j.group_id)) as known
from traits as d
join fragments as f using (fragment_id)
join tokens using (unique_id)
left join rarest using (unique_id)
left join known_groups as j using (fragment_id)
order by d.unique_id
