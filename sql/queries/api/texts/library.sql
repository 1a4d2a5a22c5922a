-- How large the library of works is. One row.
select count(*) as n_works, coalesce(sum(n_letters), 0)::bigint as n_letters from works
