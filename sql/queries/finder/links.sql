-- The pairs that are in doubt, and those that someone has denied.
select distinct fragment_id_1, fragment_id_2, kind
from links
where kind in ('uncertain', 'denial') and both_in_mart
order by all
