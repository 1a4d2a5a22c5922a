-- The best suggestions of the whole corpus that nobody has reviewed, and the most alike of the related pairs.
-- One row per scope and pair.
-- View.
select
    c.scope,
    c.overall_rank,
    c.fragment_id as fragment_id_1,   -- One fragment.
    c.candidate_id as fragment_id_2,  -- The other.
    a.classmark as classmark_1,       -- The first one's classmark.
    b.classmark as classmark_2,       -- The second one's classmark.
    a.collection as collection_1,     -- The first one's collection.
    b.collection as collection_2,     -- The second one's collection.
    a.subject as subject_1,           -- The first one's subject.
    b.subject as subject_2,           -- The second one's subject.
    c.image_id as image_id_1,            -- The first one's image that matches best.
    c.candidate_image_id as image_id_2,  -- The second one's image that matches it.
    c.score,
    c.evidence,
    c.flags,
    c.is_copied,
    c.has_conflict,
    c.is_suggested,
    c.is_thin,
    c.merges_groups,
    c.weight,
    c.is_linked,
    c.is_duplicate,
    a.library as library_1,                    -- The first one's library.
    b.library as library_2,                    -- The second one's library.
    c.description as description_1,            -- The first one's description.
    c.candidate_description as description_2,  -- The second one's description.
    c.url as url_1,                            -- The first one's page at its library.
    c.candidate_url as url_2,                  -- The second one's page.
    c.credits,
    c.relation,
    a.genre as genre_1,                        -- The first one's genre.
    b.genre as genre_2                         -- The second one's genre.
from candidates as c
inner join fragments as a on a.fragment_id = c.fragment_id
inner join fragments as b on b.fragment_id = c.candidate_id
where c.overall_rank is not null and c.verdict is null
