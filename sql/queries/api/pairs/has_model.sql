-- Whether the last `find` stored a model that still fits the mart. One row.
select
    exists (select 1 from finder_arrays)
        and exists (select 1 from latest_runs where kind = 'find' and not is_stale) as has_model
