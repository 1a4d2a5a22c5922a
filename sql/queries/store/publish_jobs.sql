-- Make the mart's copy of jobs equal to the loaded one, keeping the values of users' columns.
merge into mart.main.jobs as copied
using genizah_store.main.jobs as stored on copied.started_at = stored.started_at
when matched then update by name
when not matched then insert by name
when not matched by source then delete
