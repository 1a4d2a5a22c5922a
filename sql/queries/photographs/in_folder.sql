-- The fragments of a library's folder, whatever its case and punctuation. One row per fragment.
select fragment_id
from fragments
where folder = $normal
    or trim(regexp_replace(lower(folder), '[^\pL\d*]+', ' ', 'g')) = trim(regexp_replace(lower($typed), '[^\pL\d*]+', ' ', 'g'))
