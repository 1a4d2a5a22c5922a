-- The likeliest joins of the whole corpus that nobody has reviewed. Related pairs are left out, and no
-- fragment or known group is in more than three. One row per scope and pair.
-- View.
select
    scope, overall_rank, fragment_id_1, fragment_id_2, classmark_1, classmark_2, collection_1, collection_2,
    subject_1, subject_2, image_id_1, image_id_2, score, evidence, flags, is_copied, has_conflict, is_suggested,
    is_thin, merges_groups, weight, is_linked, is_duplicate, library_1, library_2, description_1, description_2,
    url_1, url_2, credits, relation, genre_1, genre_2
from ranked_pairs
where relation is distinct from 'related'
order by scope, overall_rank
