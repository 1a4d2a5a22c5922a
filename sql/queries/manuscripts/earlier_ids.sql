-- The manuscript in which each fragment stands now, or else stood after the last run. One row per fragment.
select
    fragment_id,
    coalesce(current.manuscript_id, stored.manuscript_id) as manuscript_id,
    coalesce(current.is_known, false) as is_known
from manuscript_leaves as current
full join proposed_leaves as stored using (fragment_id)
