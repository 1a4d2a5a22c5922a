-- The best unreviewed pairs of the corpus.
select
    classmark_1, classmark_2, score, evidence, flags, weight, description_1, description_2, url_1, url_2, credits
from best_pairs
where scope = $scope and not ($new and is_linked) and overall_rank <= $cutoff
order by overall_rank
