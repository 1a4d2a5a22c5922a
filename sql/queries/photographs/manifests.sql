-- The manifests of some fragments, each with all the fragments that it is listed for. One row per manifest.
select manifest_url, list(fragment_id order by fragment_id) as fragment_ids
from manifests
group by manifest_url
having bool_or(fragment_id in (select unnest($fragment_ids::varchar[])))
order by min(fragment_id), manifest_url
