-- The mart's own search macro. One row per result.
from genizah_search(
    $words, library := $library, language := $language, material := $material,
    year_from := $year_from, year_to := $year_to, min_height := $min_height, max_height := $max_height,
    min_width := $min_width, max_width := $max_width, person := $person, passage := $passage, top := $top
)
