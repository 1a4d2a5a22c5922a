-- A join lies across two split blocks, so a split by group would leak its manuscript.
-- Blocks, but warns under sas.
-- Says: The images {image_id_1} and {image_id_2} are in two blocks
select image_id_1, image_id_2
from pairs
where is_join and split_block is null
