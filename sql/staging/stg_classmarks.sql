-- Each classmark's place, and its spelling in the first source that has one. One row per fragment.
select
    raw.fragment_id, coalesce(raw.classmark, raw.fragment_id) as classmark, raw.spelling, raw.library,
    raw.collection, raw.folder, raw.shelf_position, raw.sort_key
from raw_classmarks as raw
join raw_sources as sources on raw.source_name = sources.source_name
qualify row_number() over (
    partition by raw.fragment_id
    order by raw.classmark is null, not sources.is_own, sources.position, raw.classmark
) = 1
