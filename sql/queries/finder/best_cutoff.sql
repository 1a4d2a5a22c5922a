-- The overall rank of the last pair that `best` shows. It is asked first, so that no others are put into words.
select max(overall_rank) as overall_rank
from (
    select overall_rank from open_candidates
    where scope = $scope and overall_rank is not null and verdict is null and not ($new and is_linked)
    order by overall_rank
    limit $top
)
