-- The manuscripts, those with proposed leaves first and the likeliest of these first. One row per manuscript.
-- Optional: is_known, work, library.
select manuscript_id, is_known, n_fragments, n_known, score, classmark, work, subject, libraries
from manuscripts
where ($is_known::boolean is null or is_known = $is_known)
    and ($work::varchar is null or work = $work)
    and ($library::varchar is null or list_contains(string_split(libraries, '; '), $library))
order by is_known, score desc nulls last, n_fragments desc, manuscript_id
