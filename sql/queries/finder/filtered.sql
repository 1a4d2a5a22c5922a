-- Those of some fragments that pass the filters. One row per fragment.
-- Optional: genre, library.
select fragment_id
from fragments
where fragment_id in (select unnest($ids::varchar[]))
    and ($genre is null or genre = $genre) and ($library is null or library = $library)
