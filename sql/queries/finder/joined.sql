-- The fragments that have known partners, in the order of their passages and then of the shelves.
-- One row per fragment.
with members as (
    select fragment_id, list(partner_id) as partners from known_partners group by fragment_id
),

books as (
    select unnest($books::varchar[]) as book, generate_subscripts($books::varchar[], 1) as position
),

openings as (
    select
        rf.fragment_id,
        first(p.citation order by rf.is_shared, p.corpus, books.position, p.first_chapter, p.first_verse, p.citation) as citation,
        first((p.corpus, books.position, p.first_chapter, coalesce(p.first_verse, 0))
            order by rf.is_shared, p.corpus, books.position, p.first_chapter, p.first_verse) as place
    from record_fragments as rf
    semi join members on rf.fragment_id = members.fragment_id
    join record_passages as p on rf.record_id = p.record_id and coalesce(list_contains(p.fragment_ids, rf.fragment_id), true)
    left join books on p.book = books.book
    group by rf.fragment_id
)

select
    f.fragment_id as candidate_id,
    f.classmark,
    concat_ws(': ', 'known partner', openings.citation) as evidence,
    true as is_known,
    f.library,
    f.description,
    f.viewer_url as url,
    members.partners
from members
join fragments as f on members.fragment_id = f.fragment_id
left join openings on members.fragment_id = openings.fragment_id
order by openings.place nulls last, f.sort_key, f.fragment_id
