-- The finder's open suggestion of a pair: if it can be, this way round and in this scope. One row, or none.
with chosen as (
    select fragment_id, candidate_id, scope, score, relation, evidence, flags, image_id, candidate_image_id
    from candidates
    where fragment_id in ($first, $second) and candidate_id in ($first, $second)
    order by fragment_id = $first desc, scope = $scope desc, scope
    limit 1
)

select chosen.*, finder_scopes.basis
from chosen
left join finder_scopes on chosen.scope = finder_scopes.scope
