-- The fragments that are known to join one, in any library. One row per partner.
select f.fragment_id, f.classmark, f.library, nullif(said.relation, 'related') as relation
from known_partners as known
join fragments as f on known.partner_id = f.fragment_id
left join (from pair_statements where fragment_id = $fragment_id) as said on known.partner_id = said.candidate_id
where known.fragment_id = $fragment_id
order by f.library, f.sort_key, f.fragment_id
