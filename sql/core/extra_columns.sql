-- The columns that a mapped table adds to the thesis's measurements. One row per column.
select
    name,
    min(heading) as heading,  -- Its name in the source table.
    is_numeric,
    'extra_' || name || if(is_numeric, '_diff', '_same') as feature  -- Its column in pairs.
from raw_extra_columns
group by name, is_numeric
order by name
