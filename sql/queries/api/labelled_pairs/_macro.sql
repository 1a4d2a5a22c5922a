-- The pairs that pass the filters of the queries in this folder. A NULL filter passes all.
create or replace temp macro chosen_pairs(in_collection, with_fragment, limited, least_value, greatest_value) as table
select *
from pairs
where (
        in_collection is null
        or fragment_id_1 in (select fragment_id from fragments where collection = in_collection)
        or fragment_id_2 in (select fragment_id from fragments where collection = in_collection)
    )
    and (with_fragment is null or with_fragment in (fragment_id_1, fragment_id_2))
    and (least_value is null or try_cast(columns(lambda c: c = limited) as double) >= least_value - 1e-12)
    and (greatest_value is null or try_cast(columns(lambda c: c = limited) as double) <= greatest_value + 1e-12)
