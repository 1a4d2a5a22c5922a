-- A pair of images occurs more than once, or an image meets itself.
-- Blocks, but warns under sas.
-- Says: The pair of {image_id_1} and {image_id_2} has a count of {n_rows}
select image_id_1, image_id_2, count(*) as n_rows
from pairs
group by image_id_1, image_id_2
having count(*) > 1 or image_id_1 = image_id_2
