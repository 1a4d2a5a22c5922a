-- The best unreviewed pairs of the corpus, by their overall ranks.
select
    classmark_1, classmark_2, score, evidence, flags, weight, description_1, description_2, url_1, url_2, credits,
    relation, genre_1, genre_2
from ranked_pairs
where scope = $scope and overall_rank <= list_max($ranks::integer[]) and list_contains($ranks::integer[], overall_rank)
order by overall_rank
