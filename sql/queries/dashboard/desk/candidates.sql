-- One fragment's open candidates, best first. One row per candidate.
select
    c.rank, c.candidate_id, f.classmark, f.title, c.score, c.evidence, c.flags,
    c.image_id, c.candidate_image_id
from candidates as c
join fragments as f on c.candidate_id = f.fragment_id
where c.fragment_id = $fragment_id and c.scope = $scope
order by c.rank
