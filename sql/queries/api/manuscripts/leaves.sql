-- The fragments of the manuscript that has this id, or that holds this fragment, in order. One row per fragment.
-- Optional: manuscript_id, fragment_id.
with leaves as materialized (
    from manuscript_leaves
)

select
    leaves.manuscript_id, leaves.place, leaves.fragment_id, f.classmark, leaves.is_known, leaves.matches_id, leaves.score,
    f.library, f.description, f.viewer_url as url
from leaves
join fragments as f on leaves.fragment_id = f.fragment_id
where leaves.manuscript_id = coalesce($manuscript_id::varchar, (select manuscript_id from leaves where fragment_id = $fragment_id))
order by leaves.place
