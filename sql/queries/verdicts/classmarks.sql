-- The classmarks of those of two fragments whose ids are something else. One row per fragment.
select fragment_id, min(alias)
from aliases
where kind = 'classmark' and fragment_id in ($first, $second)
group by fragment_id
