-- Members of joins with no image under the chosen derivation. One row per member.
with pictured as (
    select images.fragment_id
    from measured_images as images
    join build_settings on images.derivation = build_settings.derivation
),

listed as (
    select inv_id as fragment_id from raw_fgp_images
    union all
    select fragment_id from raw_table_rows
),

unpictured as (
    select members.line, members.fragment_id in (select fragment_id from listed) as is_listed
    from stg_fgp_joins as members
    anti join pictured on members.fragment_id = pictured.fragment_id
)

select
    line,                                 -- The line of JOINS.TXT.
    is_listed is not true as is_unknown,  -- True if no line has the classmark, used or not.
    case
        when is_listed then 'every image of this classmark was left out'
        else 'unknown classmark: no image has this INV_ID'
    end as reason                         -- Why it has none.
from unpictured
