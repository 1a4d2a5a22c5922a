-- What each family adds to one stored suggestion, weightiest first. One row per family.
select family, contribution, words
from candidate_evidence
where fragment_id = $fragment_id and candidate_id = $candidate_id and scope = $scope
order by contribution desc, family
