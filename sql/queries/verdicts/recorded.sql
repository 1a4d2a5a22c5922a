-- One decision, as it was stored. One row.
select verdict_id, fragment_id_1, fragment_id_2, verdict, who, decided_at, note, relation
from verdict_history
where verdict_id = ?
