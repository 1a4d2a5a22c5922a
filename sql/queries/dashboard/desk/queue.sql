-- The best unreviewed pairs that pass the filters. One row per pair, and at most 200.
select
    fragment_id_1 || ' + ' || fragment_id_2 as pair,
    overall_rank, fragment_id_1, fragment_id_2, classmark_1, classmark_2, score, evidence, flags,
    image_id_1 as image_id, image_id_2 as candidate_image_id,
    count(*) over () as n_pairs
from best_pairs
where scope = $scope
    and ($collection is null or $collection in (collection_1, collection_2))
    and ($subject is null or $subject in (subject_1, subject_2))
    and not ($hide_copied and is_copied)
order by overall_rank
limit 200
