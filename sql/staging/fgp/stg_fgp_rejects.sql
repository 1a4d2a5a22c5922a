-- Faulty lines of FGP's files that the chosen derivation does not use. One row per line.
-- What the thesis's filter leaves out is no fault.
with image_reasons as (
    select
        raw.source_name,
        raw.file,
        raw.line,
        problems.fault as reason,
        concat_ws(' ', raw.inv_id, raw.img_name, raw.fgpi_img_num) as content
    from raw_fgp_images as raw
    join stg_fgp_image_problems as problems on raw.line = problems.line
    join build_settings on build_settings.derivation <> 'sas'
    where problems.exclusion is null
),

join_reasons as (
    select
        raw.source_name,
        raw.file,
        raw.line,
        case
            when raw.join_id is null then 'JOIN_ID is missing'
            when raw.inv_id is null then 'INV_ID is missing'
            when raw.line > members.line then 'repeats line ' || members.line
            when build_settings.derivation <> 'sas' and without_images.is_unknown
                then without_images.reason
        end as reason,
        concat_ws(' ', raw.join_id, raw.inv_id) as content
    from raw_joins as raw
    left join stg_joins as members
        on raw.source_name = members.source_name and raw.join_id = members.given_id
        and raw.inv_id = members.fragment_id
    left join stg_joins_without_images as without_images
        on raw.source_name = without_images.source_name and raw.line = without_images.line
    cross join build_settings
),

reasons as (
    select source_name, 'images' as source, file, line, reason, content from image_reasons
    union all
    select source_name, 'joins' as source, file, line, reason, content from join_reasons
)

select
    source_name,
    source,  -- images or joins.
    file,    -- The file's name.
    line,    -- The line in that file.
    reason,  -- Why it is not used.
    content  -- The ids on that line.
from reasons
where reason is not null
