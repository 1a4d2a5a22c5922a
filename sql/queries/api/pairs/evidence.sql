-- What each family adds to the stored suggestion whose `pair` this is, weightiest first. One row per family.
select family, contribution, words
from finder_evidence
where pair = $pair
order by contribution desc, family
