-- The opinions that stand on a pair, oldest first. One row per person.
select verdict, who, coalesce(note, '') as note, arrangement
from opinions
where fragment_id_1 = least($first, $second) and fragment_id_2 = greatest($first, $second)
order by decided_at, who
