-- What the sources say of one pair. One row per source and sentence.
select distinct source, sentence
from links
where fragment_id_1 = least($first, $second) and fragment_id_2 = greatest($first, $second)
    and source <> 'verdict' and sentence is not null
order by source, sentence
limit 5
