-- Every image of a classmark with every image of each classmark that it joins. One row per pair.
-- A join of over 100 measured classmarks gives only about as many pairs as one of 100, or it would
-- outweigh all other manuscripts. Its members stand in a seeded ring, and each meets its nearest.
with rings as (
    select
        members.join_order,
        members.fragment_id,
        row_number() over (
            partition by members.join_order
            order by lottery(settings.seed || ':ring:' || members.fragment_id), members.fragment_id
        ) as place,
        count(*) over (partition by members.join_order) as size
    from join_members as members
    semi join paired_images on members.fragment_id = paired_images.fragment_id
    cross join build_settings as settings
),

meetings as (
    select join_order, fragment_id, size, place, unnest(range(1, least(size // 2, greatest(1, 5000 // size)) + 1)) as step
    from rings
),

met as (
    select distinct
        least(a.fragment_id, b.fragment_id) as fragment_id_1,
        greatest(a.fragment_id, b.fragment_id) as fragment_id_2
    from meetings as a
    join rings as b on a.join_order = b.join_order and (a.place + a.step - 1) % a.size + 1 = b.place
)

select
    a.image_key as image_key_1,  -- The image of the fragment with the lower id.
    b.image_key as image_key_2   -- The image of the fragment with the higher id.
from met
join paired_images as a on met.fragment_id_1 = a.fragment_id
join paired_images as b on met.fragment_id_2 = b.fragment_id
anti join denied_pairs
    on met.fragment_id_1 = denied_pairs.fragment_id_1 and met.fragment_id_2 = denied_pairs.fragment_id_2
