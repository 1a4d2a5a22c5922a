-- What the index of the works holds. One row per verse, in reading order.
select work, chapter, verse, text, works.translates
from work_verses
join works using (work)
order by work, chapter, verse
