-- The pairs that the last refresh found in doubt, and those that it found denied, if they still are.
select distinct links.fragment_id_1, links.fragment_id_2, links.kind
from links
left join pair_statements as said on links.fragment_id_1 = said.fragment_id and links.fragment_id_2 = said.candidate_id
where links.both_in_mart and (links.kind = 'uncertain' or links.kind = 'denial' and said.is_rejected)
order by all
