-- Why input rows were not used, after their total
select source, reason, count(*) as n_rows
from rejected_rows
group by grouping sets ((), (source, reason))
order by n_rows desc, reason nulls first
limit 20
