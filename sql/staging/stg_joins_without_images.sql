-- Members of listed joins with no image of FGP's under the chosen derivation. One row per member.
with pictured as (
    select images.fragment_id
    from stg_fgp_images as images
    join build_settings on images.derivation = build_settings.derivation
),

listed as (
    select inv_id as fragment_id from raw_fgp_images
    union all
    select fragment_id from raw_table_rows
    union all
    select fragment_id from raw_record_fragments
    union all
    select fragment_id from stg_photographs
    union all
    select fragment_id from raw_classmarks where library is not null
),

unpictured as (
    select members.source_name, members.line, members.fragment_id in (select fragment_id from listed) as is_listed
    from stg_joins as members
    anti join pictured on members.fragment_id = pictured.fragment_id
)

select
    source_name,
    line,                                 -- The line of the joins file.
    is_listed is not true as is_unknown,  -- True if no source has the fragment, and it is no known library's.
    case
        when is_listed then 'every image of this classmark was left out'
        else 'unknown classmark: no image has this INV_ID'
    end as reason                         -- Why it has none.
from unpictured
