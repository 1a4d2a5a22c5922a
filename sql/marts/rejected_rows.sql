-- Problems in the input: what could not be used, in whole or in part. One row per line of a table,
-- or per problem in a catalogue. What is left out by design is not here.
with problems as (
    select 1 as step, source, file, line, reason, content from raw_unreadable_rows
    union all
    select 2 as step, source, file, line, reason, content from stg_fgp_rejects
    union all
    select 2 as step, source, file, line, reason, content from stg_table_rejects
    union all
    select 2 as step, source, file, line, reason, content from stg_catalogue_rejects
)

select
    source,                                                     -- The kind of input: images, joins, tei, pgp or table.
    file,                                                       -- The file, or the member of an archive.
    line,                                                       -- The line in that file, from 1.
    string_agg(reason, '; ' order by step, reason) as reason,   -- What is wrong.
    first(content order by step, content) as content            -- The text concerned.
from problems
-- A line of a catalogue may hold many records and statements.
group by source, file, line, if(source in ('images', 'joins', 'table'), null, problems.content)
order by source, file, line, reason, content
