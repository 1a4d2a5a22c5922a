-- The best candidates of any of some fragments, numbered afresh. One row per candidate.
with best as (
    select *
    from candidates
    where scope = $scope and list_contains($members::varchar[], fragment_id)
    qualify not list_contains($members::varchar[], candidate_id)
        and not ($new and bool_or(is_linked) over (partition by candidate_id))
        and row_number() over (partition by candidate_id order by weight desc, rank, fragment_id) = 1
)

select
    row_number() over (order by c.weight desc, c.rank, c.fragment_id) as rank,
    c.candidate_classmark as classmark,
    c.score,
    c.evidence,
    c.flags,
    c.candidate_id,
    false as is_known,
    c.weight,
    c.classmark as matches,
    c.fragment_id as matches_id,
    f.library,
    c.candidate_description as description,
    c.candidate_url as url,
    c.credits
from best as c
join fragments as f on c.candidate_id = f.fragment_id
anti join (
    select if(list_contains($members::varchar[], fragment_id_1), fragment_id_2, fragment_id_1) as candidate_id
    from verdicts
    where verdict = 'not_join' and list_has_any($members::varchar[], [fragment_id_1, fragment_id_2])
) as rejected on c.candidate_id = rejected.candidate_id
order by c.weight desc, c.rank, c.fragment_id
limit $top
