-- The names by which an evaluation may choose its sources. One row per source.
select name from sources order by name
