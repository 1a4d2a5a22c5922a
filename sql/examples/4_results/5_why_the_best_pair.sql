-- What speaks for and against the best pair of all (after find)
select family, contribution, words
from candidate_evidence
where scope = 'all' and (fragment_id, candidate_id) = (
    select (fragment_id, candidate_id) from open_candidates where scope = 'all' order by overall_rank limit 1
)
order by contribution desc, family
