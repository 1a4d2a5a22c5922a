-- Where a pair stands: whether it is known to join, and how the last `find` rated it. One row.
with suggested as (
    select score, flags
    from candidates
    where (fragment_id = $first and candidate_id = $second) or (fragment_id = $second and candidate_id = $first)
    order by score desc nulls last, rank, scope, fragment_id
    limit 1
)

select
    exists (select 1 from known_partners where fragment_id = $first and partner_id = $second) as is_known,
    (select score from suggested) as score,
    (select flags from suggested) as flags
