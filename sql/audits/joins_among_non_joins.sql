-- A pair that is labelled as a non-join lies within one connected group of known joins.
-- Blocks, but warns under sas.
-- Says: The images {image_id_1} and {image_id_2} are in one group
select pairs.image_id_1, pairs.image_id_2
from pairs
join join_groups as a on pairs.fragment_id_1 = a.fragment_id
join join_groups as b on pairs.fragment_id_2 = b.fragment_id
where not pairs.is_join and a.group_id = b.group_id
