-- The values of a mapped table's extra columns. One row per image and column that has a value.
select
    images.image_id,     -- The image.
    images.fragment_id,  -- The fragment that it shows.
    extras.name,
    extras.number,
    lower(extras.label) as label  -- The value in lower case, in a column of categories.
from raw_extra_values as extras
join stg_table_images as images on extras.source_name = images.source_name and extras.line = images.line
order by extras.name, images.image_id
