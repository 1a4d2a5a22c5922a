-- The source is too small to give as many non-joins as were asked for.
-- Warns.
-- Says: It gives {drawn} of the {wanted} that were wanted
select n_non_joins as wanted, (select count(*) from non_join_rows) as drawn
from draw_plan
where (select count(*) from non_join_rows) < n_non_joins
    and (select derivation from build_settings) = 'corrected'
