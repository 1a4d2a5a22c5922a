-- Some fragments, in the order of a book's leaves. One row per fragment.
select
    f.fragment_id, f.classmark, f.library, f.description, f.viewer_url as url,
    -- Each folio of a part is one leaf, whatever its record counts in all.
    if(leaf_order.part_id is null, f.n_leaves, 1) as n_leaves,
    leaf_order.part_id, leaf_order.opening
from fragments as f
join leaf_order on f.fragment_id = leaf_order.fragment_id
where f.fragment_id in (select unnest($ids::varchar[]))
order by leaf_order.opening nulls last, leaf_order.sort_key, f.fragment_id
