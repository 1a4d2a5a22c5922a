-- A fragment and all that known joins connect it to, with the verdicts as they stand now, in shelf
-- order. One row per member.
with recursive partners as materialized (
    select fragment_id, partner_id from known_partners
),

reached (fragment_id) as (
    select $fragment_id::varchar
    union
    select partners.partner_id from reached join partners on reached.fragment_id = partners.fragment_id
)

select
    fragment_id, classmark, library, material, language, height_cm, width_cm,
    coalesce(description, title) as about
from fragments
semi join reached using (fragment_id)
order by library, sort_key, fragment_id
