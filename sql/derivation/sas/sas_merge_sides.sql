-- The listing's first two merges: images laid beside classmark pairs, on the pair's first id
-- (side 1) and on its second (side 2). One row per row that a merge writes.
-- Within a key, SAS reads both inputs in step, and the shorter one repeats its last row.
with pair_ends as (
    select 1 as side, join_order, fragment_id_1 as fragment_id, fragment_id_2 as other_id
    from join_pairs
    union all
    select 2 as side, join_order, fragment_id_2 as fragment_id, fragment_id_1 as other_id
    from join_pairs
),

pairs_by_key as (
    select
        side,
        fragment_id,
        list(join_order order by join_order, other_id) as join_orders
    from pair_ends
    where fragment_id in (select fragment_id from stg_fgp_images where derivation = 'sas')
    group by side, fragment_id
),

images_by_key as (
    select
        fragment_id,
        list(image_key order by image_key) as image_keys
    from stg_fgp_images
    where derivation = 'sas' and fragment_id in (select fragment_id from pair_ends)
    group by fragment_id
),

merged as (
    select
        pairs.side,
        pairs.fragment_id,
        unnest(generate_series(1, greatest(len(join_orders), len(image_keys)))) as step,
        unnest(
            list_resize(join_orders, greatest(len(join_orders), len(image_keys)), join_orders[-1])
        ) as join_order,
        unnest(
            list_resize(image_keys, greatest(len(join_orders), len(image_keys)), image_keys[-1])
        ) as image_key
    from pairs_by_key as pairs
    join images_by_key as images on pairs.fragment_id = images.fragment_id
)

select
    side,        -- 1 or 2.
    join_order,  -- The join.
    row_number() over (
        partition by side, join_order order by fragment_id, step
    ) as step,   -- The row's place in its join, after the stable sort by JOIN_ID.
    image_key    -- The image.
from merged
