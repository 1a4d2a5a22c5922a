-- How many unreviewed pairs pass the filters, and the ranks of the best 200. One row.
-- Optional: library, collection, subject.
select count(*) as n_pairs, coalesce(min(c.overall_rank, 200), []) as ranks
from open_candidates as c
join fragments as a on c.fragment_id = a.fragment_id
join fragments as b on c.candidate_id = b.fragment_id
where c.scope = $scope and c.overall_rank is not null and c.verdict is null and c.relation is distinct from 'related'
    and ($library is null or $library in (a.library, b.library))
    and ($collection is null or $collection in (a.collection, b.collection))
    and ($subject is null or $subject in (a.subject, b.subject))
    and not ($hide_copied and c.is_copied)
