-- What the filters offer, commonest first. One row.
with given as (
    select 'library' as kind, library as value from fragments
    union all
    select 'language', main_language from fragments
    union all
    select 'material', material from fragments
),

counted as (
    select kind, value, count(*) as n from given where value is not null group by kind, value
)

select
    coalesce(list(value order by n desc, value) filter (kind = 'library'), []) as libraries,
    coalesce(list(value order by n desc, value) filter (kind = 'language'), []) as languages,
    coalesce(list(value order by n desc, value) filter (kind = 'material'), []) as materials
from counted
