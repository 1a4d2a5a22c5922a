-- Texts and photographs whose names are unclear, or give a side twice, and versions of works that give way
-- to others. One row per file.
select source_name, 'transcriptions' as source, file, refusal as reason
from stg_transcriptions
where refusal is not null
union
select source_name, source, file, doubt as reason
from stg_file_names
where doubt is not null
union
select
    versions.source_name, 'works' as source, versions.file,
    'Another version of this work takes its place: `' || min(kept.file) || '`. To use this one, take that out of the sources.' as reason
from stg_work_versions as versions
left join stg_work_versions as kept on versions.work = kept.work and kept.is_used and not kept.is_own_edition
group by versions.source_name, versions.file
having not bool_or(versions.is_used)
union
select
    source_name, 'photographs' as source, file,
    'It is named for the same side as `' || used_file || '`, which takes its place. Delete one, '
    || 'or add `page 2` to its name if it shows another leaf.' as reason  -- What is wrong, and how to mend it.
from stg_photographs
where used_file is not null
