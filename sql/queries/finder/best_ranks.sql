-- The overall ranks of the pairs that `best` shows. It is asked first, so that no others are put into words.
-- Related pairs show only if they are asked for. A genre or a library may be either fragment's. One row.
-- Optional: relation, genre, library.
select coalesce(min(c.overall_rank, $top), []) as ranks
from open_candidates as c
join fragments as a on c.fragment_id = a.fragment_id
join fragments as b on c.candidate_id = b.fragment_id
where c.scope = $scope and c.overall_rank is not null and c.verdict is null and not ($new and c.is_linked)
    and if($relation is null, c.relation is distinct from 'related', c.relation = $relation)
    and ($genre is null or $genre in (a.genre, b.genre))
    and ($library is null or $library in (a.library, b.library))
