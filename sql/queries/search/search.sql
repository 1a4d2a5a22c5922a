-- The answer of the mart's own search macro. One row per result.
-- It is kept in a table because a frame made from the query itself would plan it twice.
create or replace temp table search_results as
from genizah_search(
    $words, library := $library, language := $language, material := $material,
    year_from := $year_from, year_to := $year_to, min_height := $min_height, max_height := $max_height,
    min_width := $min_width, max_width := $max_width, person := $person, passage := $passage, top := $top
)
