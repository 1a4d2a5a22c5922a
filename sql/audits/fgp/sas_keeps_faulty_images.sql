-- Images with a missing or duplicate id or a negative size, which sas keeps.
-- Warns.
-- Says: On line {line}: {fault}
select
    problems.line,  -- The line of the images file.
    problems.fault  -- What is wrong with it.
from stg_fgp_image_problems as problems
join stg_fgp_images as images on problems.line = images.image_key and images.derivation = 'sas'
join build_settings on build_settings.derivation = 'sas'
order by problems.line
