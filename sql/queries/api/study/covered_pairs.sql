-- The pairs that a rule covers. One row per pair, for a fixed sample of up to 500.
with covered as (
    select *, count(*) over () as n_pairs, count(*) filter (where is_join) over () as n_joins
    from query('from pairs where ' || $condition)
    order by md5(image_id_1 || image_id_2)
    limit 500
)

select a.classmark as classmark_1, b.classmark as classmark_2, covered.*
from covered
join fragments as a on covered.fragment_id_1 = a.fragment_id
join fragments as b on covered.fragment_id_2 = b.fragment_id
order by md5(image_id_1 || image_id_2)
