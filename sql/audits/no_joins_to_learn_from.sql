-- No known join has two measured members, so `study` has nothing to learn from. If there should be
-- some, check that the joins use the same ids as the images, or add PGP's joins with --pgp.
-- Warns.
-- Says: There are {n_join_rows} pairs of images that join
select count(*) as n_join_rows
from pairs
where is_join
having count(*) = 0 and (select source_kind from build_settings) not in ('none', 'works')
