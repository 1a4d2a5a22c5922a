-- Seeded random pairs of images from different manuscripts in one split block. One row per pair.
-- Each block's images stand in a random row and meet their nearest neighbours first. A new image
-- parts only the pair that it lands between, so the draw outlives small changes to the source.
with tickets as (
    select
        images.image_key,
        images.image_id,
        images.fragment_id,
        groups.group_id,
        groups.lot % plan.n_blocks as split_block,
        lottery(settings.seed || ':image:' || images.image_id) as ticket
    from paired_images as images
    join fragment_groups as groups on images.fragment_id = groups.fragment_id
    cross join draw_plan as plan
    cross join build_settings as settings
),

lined_up as (
    select
        image_key, fragment_id, group_id, split_block, ticket,
        row_number() over (partition by split_block order by ticket, image_id) as place
    from tickets
),

steps as (
    select unnest(range(1, max_step + 1)) as step from draw_plan
),

neighbours as (
    select
        if(a.fragment_id < b.fragment_id, a.image_key, b.image_key) as image_key_1,
        if(a.fragment_id < b.fragment_id, b.image_key, a.image_key) as image_key_2,
        steps.step,
        -- The low bits, because the high ones already decided the places.
        xor(a.ticket, b.ticket) % 4294967296 as pair_ticket,
        a.split_block,
        a.place
    from lined_up as a
    cross join steps
    join lined_up as b on a.split_block = b.split_block and a.place + steps.step = b.place
    anti join doubtful_groups
        on least(a.group_id, b.group_id) = doubtful_groups.group_id_1
        and greatest(a.group_id, b.group_id) = doubtful_groups.group_id_2
    where a.group_id <> b.group_id
)

select
    image_key_1,  -- The image of the fragment with the lower id.
    image_key_2   -- The image of the fragment with the higher id.
from neighbours
order by step, pair_ticket, split_block, place
limit (select n_non_joins from draw_plan)
