-- Log which refresh a restore undid, and which it brought back.
update refreshes
set status = case when refresh_id = $restored then 'published' else 'undone' end
where refresh_id in ($undone, $restored)
