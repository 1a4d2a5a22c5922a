-- Books and documents that are put together from several fragments, by known joins or by the finder.
-- One row per manuscript.
-- View.
with leaves as materialized (
    select manuscript_id, fragment_id, place, is_known, score from manuscript_leaves
),

-- The work that most leaves hold.
held as (
    select manuscript_id, work
    from leaves
    join passage_spans using (fragment_id)
    where first_place < last_place
    group by manuscript_id, work
    qualify row_number() over (partition by manuscript_id order by count(distinct fragment_id) desc, min(span_start)) = 1
)

select
    leaves.manuscript_id,
    bool_and(leaves.is_known) as is_known,                   -- Whether all its fragments are known to belong together.
    count(*)::integer as n_fragments,                        -- Its fragments.
    (count(*) filter (leaves.is_known))::integer as n_known,  -- Those of them that are known, and not proposed.
    min(leaves.score) as score,                              -- The probability of its weakest proposed join.
    arg_min(f.classmark, leaves.place) as classmark,         -- The classmark of its first fragment.
    min(held.work) as work,                                  -- The work that most of its fragments hold.
    arg_min(f.subject, leaves.place) as subject,             -- The first subject that any of them has.
    array_to_string(list_sort(list_distinct(list(f.library))), '; ') as libraries  -- The libraries that hold them.
from leaves
join fragments as f on leaves.fragment_id = f.fragment_id
left join held on leaves.manuscript_id = held.manuscript_id
group by leaves.manuscript_id
order by leaves.manuscript_id
