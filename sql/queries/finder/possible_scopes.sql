-- Whether each narrower scope would leave some fragments in, and some out. One row.
select count(distinct folder) > 1 as distant, count(distinct library) > 1 as elsewhere
from fragments
where fragment_id in (
    select fragment_id from record_fragments
    union all
    select fragment_id from images
    union all
    select fragment_id from transcriptions
)
