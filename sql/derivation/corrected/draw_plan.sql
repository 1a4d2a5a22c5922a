-- How non-joins are drawn. One row.
-- There are 100 split blocks, or fewer if blocks that small would hold too few pairs to draw from.
with group_sizes as (
    select group_id, lot, sum(n_paired_images)::bigint as size
    from fragment_groups
    group by group_id, lot
),

lots as (
    select lot, sum(size)::bigint as size from group_sizes group by lot
),

demand as (
    select
        round((select count(*) from join_rows) * non_join_ratio)::bigint as n_non_joins,
        (select coalesce(sum(size * (size - 1) // 2), 0) from group_sizes) + (
            select coalesce(sum(a.size * b.size), 0)
            from doubtful_groups
            join group_sizes as a on doubtful_groups.group_id_1 = a.group_id
            join group_sizes as b on doubtful_groups.group_id_2 = b.group_id
        ) as n_barred
    from build_settings
),

blocks as (
    select options.n_blocks, sum(lots.size)::bigint as size
    from (values (100), (50), (20), (10), (5), (2), (1)) as options (n_blocks)
    cross join lots
    group by options.n_blocks, lots.lot % options.n_blocks
),

roomy as (
    select blocks.n_blocks
    from blocks
    cross join demand
    group by blocks.n_blocks, demand.n_non_joins, demand.n_barred
    having sum(blocks.size * (blocks.size - 1) // 2) >= demand.n_non_joins + demand.n_barred
),

chosen as (
    select coalesce(max(n_blocks), 1) as n_blocks from roomy
),

-- Images stand in a row in each block. This counts the pairs that are up to `step` places apart.
supply as (
    select step, sum(sum(size - step)) over (order by step) as n_pairs
    from (select size, unnest(range(1, size)) as step from blocks semi join chosen using (n_blocks)) as steps
    group by step
),

-- An image has only `step` others so near after it, so most of a large group's pairs are not among them.
beyond as (
    select supply.step, sum(greatest(0, size * (size - 1) // 2 - size * supply.step)) as n_barred
    from supply
    cross join (select size from group_sizes where size > 100) as large
    group by supply.step
)

select
    chosen.n_blocks,     -- The number of split blocks.
    demand.n_non_joins,  -- The number of non-joins wanted.
    coalesce(
        (
            select min(supply.step)
            from supply
            left join beyond on supply.step = beyond.step
            where supply.n_pairs >= demand.n_non_joins + demand.n_barred - coalesce(beyond.n_barred, 0)
        ),
        (select max(step) from supply),
        0
    ) as max_step        -- How many places apart images need be, at most, to give them.
from chosen
cross join demand
