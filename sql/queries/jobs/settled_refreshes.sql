-- The refreshes that a job must not repeat: the one in force, then later ones that were undone.
-- One row per refresh.
select refreshes.refresh_id, inputs, settings, refreshes.seed, versions
from refreshes
join mart_info
    on refreshes.refresh_id = mart_info.refresh_id
    or (refreshes.refresh_id > mart_info.refresh_id and refreshes.status = 'undone')
where mart_info.refresh_id in (select refresh_id from refreshes)
order by refreshes.refresh_id
