-- The best unreviewed pairs that pass the filters. One row per pair, and at most 200.
with passing as materialized (
    select c.overall_rank, count(*) over () as n_pairs
    from open_candidates as c
    join fragments as a on c.fragment_id = a.fragment_id
    join fragments as b on c.candidate_id = b.fragment_id
    where c.scope = $scope and c.overall_rank is not null and c.verdict is null
        and ($library is null or $library in (a.library, b.library))
        and ($collection is null or $collection in (a.collection, b.collection))
        and ($subject is null or $subject in (a.subject, b.subject))
        and not ($hide_copied and c.is_copied)
    order by c.overall_rank
    limit 200
)

select
    overall_rank, fragment_id_1, fragment_id_2, classmark_1, classmark_2, score, evidence, flags,
    (select max(n_pairs) from passing) as n_pairs
from best_pairs
where scope = $scope and overall_rank in (select overall_rank from passing)
    -- So that the rest are not put into words.
    and overall_rank <= (select max(overall_rank) from passing)
order by overall_rank
