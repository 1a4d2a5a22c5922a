-- The pairs that pass the filters and have the least of one feature. One row per pair, and at most 500.
-- Optional: collection, fragment_id, low, high, is_join.
with listed as (
    select *, count(*) over () as n_pairs
    from chosen_pairs($collection, $fragment_id, $limited, $low, $high)
    where $is_join is null or is_join = $is_join
    order by columns(lambda c: c = $feature), image_id_1, image_id_2
    limit 500
)

select a.classmark as classmark_1, b.classmark as classmark_2, listed.*
from listed
join fragments as a on listed.fragment_id_1 = a.fragment_id
join fragments as b on listed.fragment_id_2 = b.fragment_id
order by columns(lambda c: c = $feature), image_id_1, image_id_2
