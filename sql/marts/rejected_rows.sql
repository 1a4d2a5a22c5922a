-- Problems in the input: what could not be used, in whole or in part. One row per line of a table,
-- or per problem in a catalogue. What is left out by design is not here.
with problems as (
    select 1 as step, source_name, source, file, line, reason, content from raw_unreadable_rows
    union all
    select 2 as step, source_name, source, file, line, reason, content from stg_fgp_rejects
    union all
    select 2 as step, source_name, source, file, line, reason, content from stg_table_rejects
    union all
    select 2 as step, source_name, source, file, line, reason, content from raw_problems
    union all
    select 2 as step, source_name, source, file, null as line, reason, null as content from stg_file_rejects
    union all
    select distinct
        3 as step, citations.source_name, sources.kind, citations.file, citations.line,
        'Unresolved citation: ' || citations.folder || ' is a whole folder, not a fragment.', citations.sentence
    from citations
    join raw_sources as sources on citations.source_name = sources.source_name
    where citations.folder is not null
)

select
    source,                                                     -- The kind of input: a kind of source, or FGP's images or joins.
    file,                                                       -- The file, or the member of an archive.
    line,                                                       -- The line in that file, from 1.
    string_agg(reason, '; ' order by step, reason) as reason,   -- What is wrong.
    first(content order by step, content) as content,           -- The text concerned.
    source_name
from problems
-- A line of a catalogue may hold many records and statements.
group by source_name, source, file, line, if(source = 'tei', problems.content, null)
order by source, source_name, file, line, reason, content
