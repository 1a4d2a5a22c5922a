-- Other names of fragments, by which look-ups and verdicts find them. One row per name and fragment.
select distinct alias, fragment_id
from raw_aliases
semi join fragments using (fragment_id)
where alias <> fragment_id
order by alias, fragment_id
