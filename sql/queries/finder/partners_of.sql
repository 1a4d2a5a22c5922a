-- The fragments that are known to join one. One row per partner.
select f.classmark
from known_partners as known
join fragments as f on known.partner_id = f.fragment_id
where known.fragment_id = $fragment_id
order by f.sort_key, f.fragment_id
