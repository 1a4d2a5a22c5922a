-- What the audits had found when one refresh failed. One row per audit that found something.
select
    audit ->> 'description' as description,
    (audit ->> 'is_blocking')::boolean as is_blocking,
    (audit ->> 'n_bad_rows')::bigint as n_bad_rows,
    audit ->> 'examples' as examples
from (select unnest(failed_audits::json[]) as audit from refreshes where refresh_id = $refresh_id)
order by is_blocking desc, n_bad_rows desc, description
