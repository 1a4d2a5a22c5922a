-- How much the mart holds, in the units in which refreshes count their changes. One row.
select
    (select source_kind from mart_info) as source,
    (select count(*) from fragments) as fragments,
    (select count(*) from images) as images,
    (select count(distinct join_id) from joins) as joins,
    (select count(*) from joined_pairs) as joined_pairs,
    (select count(*) from pairs) as labelled_pairs,
    (select count(*) from rejected_rows) as rejected_rows
