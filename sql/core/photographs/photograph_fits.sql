-- How a photographed piece fits the size in its fragment's first record that has one. A record of
-- several fragments gives the size of none of them. One row per photograph that has such a size.
-- Not published.
with sizes as (
    select members.fragment_id, r.record_id, r.height_cm, r.width_cm, r.leaf_width_cm
    from record_fragments as members
    join records as r on members.record_id = r.record_id
    where not members.is_shared and r.height_cm > 0 and r.width_cm > 0
    qualify row_number() over (partition by members.fragment_id order by members.precedence) = 1
),

-- The picture may show one leaf of a bifolium, and the cataloguer may have held it sideways.
readings as (
    select
        fragment_id,
        record_id,
        unnest([1, 2, 3]) as reading,
        unnest([height_cm, height_cm, width_cm]) as height_cm,
        unnest([width_cm, leaf_width_cm, height_cm]) as width_cm
    from sizes
)

select
    p.photograph_id,
    readings.record_id,
    p.height / p.width as proportions,
    readings.height_cm / readings.width_cm as stated_proportions,
    greatest(proportions / stated_proportions, stated_proportions / proportions) - 1 as misfit,
    sqrt(p.height * p.width / (readings.height_cm * readings.width_cm)) as pixels_per_cm
from stg_photographs as p
join readings on p.fragment_id = readings.fragment_id
where not p.is_shared and p.height > 0 and p.width > 0 and readings.width_cm > 0
qualify row_number() over (partition by p.photograph_id order by misfit, readings.reading) = 1
