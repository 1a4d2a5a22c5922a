-- The stored evidence for some pairs. One row per pair and family.
select * from finder_contributions where pair in (select unnest($pairs::integer[]))
