-- The members of one known join, in shelf order. One row per member.
select fragment_id, classmark, height_cm, width_cm, n_lines, title
from joins
join fragments using (fragment_id)
where join_id = $join_id
order by sort_key
