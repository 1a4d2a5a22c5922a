-- A fragment's best stored candidates, from anywhere. One row per candidate.
select f.classmark, f.library, c.score, c.evidence, c.flags
from candidates as c
join fragments as f on c.candidate_id = f.fragment_id
where c.fragment_id = ? and c.scope = 'all'
order by c.rank
limit 10
