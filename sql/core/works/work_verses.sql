-- The text of the library, in reading order. One row per work and verse.
select versions.work, verses.chapter, verses.verse, verses.text, versions.version
from raw_work_verses as verses
join stg_work_versions as versions
    on verses.source_name = versions.source_name and verses.file = versions.file and verses.work = versions.raw_work
where versions.is_used
qualify versions.preference = min(versions.preference) over (partition by versions.work, verses.chapter, verses.verse)
order by versions.work, verses.chapter, verses.verse
