-- The joins would give more than 2 million pairs of classmarks or 20 million pairs of images, which
-- are the limits. Check that the largest join is not a placeholder id for fragments that join
-- nothing. For fewer pairs of images, lower --non-join-ratio.
-- Blocks.
-- Says: The largest join, {largest_join}, has {its_members} members
with sizes as (
    select
        members.join_id,
        count(*) as n_members,
        count(*) filter (known.n_paired_images > 0) as n_measured,
        coalesce(sum(known.n_paired_images), 0) as n_images,
        coalesce(sum(known.n_paired_images ** 2), 0) as n_within
    from join_members as members
    left join known_fragments as known on members.fragment_id = known.fragment_id
    group by members.join_id
)

select
    first(join_id order by greatest(n_images, n_members) desc, join_id) as largest_join,
    first(n_members order by greatest(n_images, n_members) desc, join_id) as its_members
from sizes
having sum(n_members * (n_members - 1) / 2) > 2e6
    -- join_rows takes only a share of a large join's pairs.
    or sum((n_images ** 2 - n_within) / 2 * least(1, (100 / greatest(n_measured, 1)) ** 2))
        * (select 1 + non_join_ratio from build_settings) > 20e6
