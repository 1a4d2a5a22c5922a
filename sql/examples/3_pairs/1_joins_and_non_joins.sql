-- How joins and non-joins differ, in inches
select
    is_join,
    count(*) as n_pairs,
    round(median(height_diff), 2) as median_height_diff,
    round(median(width_diff), 2) as median_width_diff
from pairs
group by is_join
order by is_join
