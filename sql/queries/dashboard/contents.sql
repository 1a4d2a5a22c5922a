-- How much the mart holds. One row.
select
    (select count(*) from fragments) as n_fragments,
    (select count(distinct join_id) from joins) as n_joins,
    (select count(*) from pairs) as n_pairs
