-- How well measuring works on this mart's photographs, judged by its catalogues. One row per measure.
select
    measure,
    count(*) as n_compared,                                  -- The photographs whose fragment's record states it.
    count(*) filter (agrees) as n_agreeing,                  -- Those within a tenth, or one line.
    round(100 * n_agreeing / n_compared, 1) as percent_agreeing,  -- The same, in per cent.
    round(median(measured / nullif(stated, 0)), 3) as median_ratio  -- Ours over the record's: 1 if there is no bias.
from photograph_checks
group by measure
order by measure
