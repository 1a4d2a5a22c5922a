-- The fragments that have one of some names as their id or alias. One row per name and fragment.
select fragment_id as name, fragment_id, false as is_alias from fragments where fragment_id in (select unnest($names))
union all
select alias as name, fragment_id, true as is_alias from aliases where alias in (select unnest($names))
