-- All that is said of the links of one known join's members, and in whose record.
-- One row per statement, and at most 300.
with members as (
    select fragment_id from joins where join_id = $join_id
),

ends as (
    select kind, source, source_name, file, line, sentence, unnest([fragment_id_1, fragment_id_2]) as fragment_id
    from links
    where fragment_id_1 in (from members) or fragment_id_2 in (from members)
),

-- A statement stands in the last of its fragments' records to begin before it in its file.
placed as (
    select
        ends.*,
        (
            select max(records.line)
            from record_fragments as covered
            join records on covered.record_id = records.record_id
            where covered.fragment_id = ends.fragment_id and records.source = ends.source_name
                and records.file = ends.file and records.line <= ends.line
        ) as record_line
    from ends
),

named as (
    select
        placed.*,
        coalesce(fragments.classmark, placed.fragment_id) as classmark,
        record_line = max(record_line) over (partition by source_name, placed.file, placed.line) as is_speaker
    from placed
    left join fragments on placed.fragment_id = fragments.fragment_id
)

select
    kind, source, source_name, file, line, sentence,
    list_sort(list(distinct classmark) filter (where is_speaker)) as speakers,
    list_sort(list(distinct classmark) filter (where is_speaker is not true)) as others,
    count(*) over () as n_statements
from named
group by kind, source, source_name, file, line, sentence
order by kind <> 'join', kind, speakers, source_name, file, line, source, sentence
limit 300
