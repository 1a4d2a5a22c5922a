-- Joins to classmarks that have no image, which sas keeps and which shift its merges.
-- Warns.
-- Says: On line {line}: {reason}
select
    members.line,   -- The line of the joins file.
    members.reason  -- Why the classmark has no image.
from stg_joins_without_images as members
join build_settings on build_settings.derivation = 'sas'
order by members.line
