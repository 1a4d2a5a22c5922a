-- What every source says of each joined fragment alone. One row per fragment and record.
select members.fragment_id, records.record_id, records.title, records.description
from record_fragments as members
join records on members.record_id = records.record_id
semi join joins on members.fragment_id = joins.fragment_id
where not members.is_shared
