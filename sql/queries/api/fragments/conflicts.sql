-- Where a fragment's sources disagree. One row per field and record that was overruled.
select field, value, source, other_value, other_source
from fragment_conflicts
where fragment_id = $fragment_id
order by field, other_source, other_value
