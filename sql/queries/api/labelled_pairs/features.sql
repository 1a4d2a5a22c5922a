-- The features that this source has, in the order of pairs. One row per feature.
with counts as (
    select count(columns(* exclude (
        image_id_1, image_id_2, fragment_id_1, fragment_id_2, is_join, split_block
    )))
    from pairs
)

select feature
from counts
unpivot (n_known for feature in (columns(*)))
where n_known > 0
