-- The kinds of change that one refresh made. One row per kind, with each field apart.
select concat_ws(' ', kind, change, field) as label, count(*) as n_changes
from changed_items
where refresh_id = $refresh_id
group by kind, change, field
order by kind desc, change desc, field
