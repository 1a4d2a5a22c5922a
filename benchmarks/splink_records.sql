-- Splink's input, from the finder's traits and cleaned descriptions. One row per fragment.
with tokens as (
    select unique_id, regexp_extract_all(lower(strip_accents(description)), '[\p{L}\p{M}]+') as terms
    from described
),

uses as (
    select unique_id, term, count(*) over (partition by term) as n_records
    from (select unique_id, unnest(list_distinct(terms)) as term from tokens)
    where length(term) > 3
),

-- Rare as the finder has it: in at most one record in fifty. A word of one record matches nothing.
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
    if(j.join_id is null, d.unique_id, min(d.unique_id) over (partition by j.join_id)) as known
from described as d
join fragments as f using (fragment_id)
join tokens using (unique_id)
left join rarest using (unique_id)
left join joins as j using (fragment_id)
order by d.unique_id
