-- Two fragments are said not to join, yet other statements put them in one group. The pair itself
-- is used neither as a join nor as a non-join.
-- Warns.
-- Says: {fragment_id_1} and {fragment_id_2} are in one group
select denied_pairs.fragment_id_1, denied_pairs.fragment_id_2
from denied_pairs
join join_groups as a on denied_pairs.fragment_id_1 = a.fragment_id
join join_groups as b on denied_pairs.fragment_id_2 = b.fragment_id
where a.group_id = b.group_id
