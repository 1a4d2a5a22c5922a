-- The best unreviewed pairs that pass the filters. One row per pair, and at most 200.
select
    overall_rank, fragment_id_1, fragment_id_2, classmark_1, classmark_2, score, evidence, flags,
    count(*) over () as n_pairs
from best_pairs
where scope = $scope
    and ($library is null or $library in (library_1, library_2))
    and ($collection is null or $collection in (collection_1, collection_2))
    and ($subject is null or $subject in (subject_1, subject_2))
    and not ($hide_copied and is_copied)
order by overall_rank
limit 200
