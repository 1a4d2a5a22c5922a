-- How much the mart holds. One row.
select
    (select source_kind from mart_info) as source,
    (select count(*) from fragments) as fragments,
    (select count(*) from images) as images,
    (select count(distinct join_id) from joins) as joins,
    (select count(*) from pairs where is_join) as join_pairs,
    (select count(*) from pairs where not is_join) as non_join_pairs,
    (select count(*) from rejected_rows) as rejected_rows
