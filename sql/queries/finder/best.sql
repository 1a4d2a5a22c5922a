-- The best unreviewed pairs of the corpus.
select
    classmark_1, classmark_2, score, evidence, flags, weight, description_1, description_2, url_1, url_2, credits
from best_pairs
where scope = $scope and not ($new and is_linked) and overall_rank <= (
    -- So that only those shown are put into words.
    select max(overall_rank) from (
        select overall_rank from open_candidates
        where scope = $scope and overall_rank is not null and verdict is null and not ($new and is_linked)
        order by overall_rank
        limit 10
    )
)
order by overall_rank
limit 10
