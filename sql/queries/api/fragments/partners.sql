-- The fragments that are known to join one, in any library. One row per partner.
select f.fragment_id, f.classmark, f.library
from known_partners as known
join fragments as f on known.partner_id = f.fragment_id
where known.fragment_id = $fragment_id
order by f.library, f.sort_key, f.fragment_id
