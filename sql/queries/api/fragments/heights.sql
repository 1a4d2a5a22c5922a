-- How tall the fragments are. One row per centimetre; the last holds all that are taller.
select least(floor(height_cm), 45) as low, low + 1 as high, count(*) as n_fragments
from fragments
where height_cm > 0
group by low
order by low
