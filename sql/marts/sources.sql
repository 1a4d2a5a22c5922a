-- What the mart was made from, and whom to credit. One row per source.
with used as (
    select source_name, file, line from raw_records
    union all
    select source_name, null as file, line from stg_table_images
    union all
    select source_name, null as file, image_key as line
    from stg_fgp_images
    where derivation = (select derivation from build_settings)
    union all
    select distinct source_name, file, null as line from stg_photographs where problem is null and used_file is null
    union all
    select distinct source_name, file, null as line from stg_work_versions where is_used
    union all
    select distinct source_name, file, line
    from (
        select source_name, file, line, 'transcriptions' as kind from stg_transcriptions where refusal is null
        union all
        select source_name, file, line, 'iiif' as kind from raw_manifests
        union all
        -- PGP's fragments.csv, where it is named as a source of its own.
        select source_name, file, line, 'pgp' as kind from raw_manifests anti join raw_records using (source_name)
        union all
        select source_name, file, line, 'joins' as kind from stg_joins
    ) as items
    semi join raw_sources using (source_name, kind)
),

faulty as (
    select source_name, source, file, line from raw_unreadable_rows
    union
    select source_name, source, file, line from stg_table_rejects
    union
    select source_name, source, file, line from stg_fgp_rejects
    union
    select source_name, source, file, null as line from stg_file_rejects
),

refused as (
    select faulty.source_name
    from faulty
    anti join used
        on faulty.source_name = used.source_name
        and faulty.line = used.line
        and faulty.file = coalesce(used.file, faulty.file)
    where faulty.source <> 'joins' or faulty.source_name in (select source_name from raw_sources where kind = 'joins')
),

counts as (
    select
        sources.*,
        (select count(*) from used where used.source_name = sources.source_name) as rows_used,
        (select count(*) from refused where refused.source_name = sources.source_name) as rows_refused,
        if(sources.kind = 'fgp', (select count(*) from raw_fgp_images), 0) as rows_split
    from raw_sources as sources
)

select
    source_name as name,  -- Its name: as set, or else as it calls itself, or its file's.
    kind, file, is_own, credit, licence, date,
    greatest(rows_used + rows_refused, rows_split) as rows_read,  -- Its records, rows, sides, photographs or files of works, those that the thesis's filter leaves out included.
    rows_used,            -- Those that are in the mart.
    rows_refused          -- Those that could not be used; rejected_rows says why.
from counts
order by position
