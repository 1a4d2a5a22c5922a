-- The handwriting in photographs. Any two in one mart are comparable, by array_cosine_similarity.
-- One row per photograph that has enough writing and shows one fragment.
select p.photograph_id, p.fragment_id, raw.signature
from photographs as p
join raw_signatures as raw on p.sha256 = raw.sha256
where not p.is_shared and not p.is_copy
order by p.fragment_id, p.photograph_id
