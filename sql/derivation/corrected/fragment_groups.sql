-- Each fragment's manuscript as far as it is known, with a seeded lot. One row per fragment.
with grouped as (
    select
        known.fragment_id,
        coalesce(join_groups.group_id, known.fragment_id) as group_id,
        known.n_paired_images
    from known_fragments as known
    left join join_groups on known.fragment_id = join_groups.fragment_id
)

select
    grouped.fragment_id,
    grouped.group_id,  -- Its connected group of joins, named for the lowest id in it; its own id if it has none.
    grouped.n_paired_images,
    (lottery(settings.seed || ':' || grouped.group_id) % 100)::integer as lot  -- From 0 to 99.
from grouped
cross join build_settings as settings
