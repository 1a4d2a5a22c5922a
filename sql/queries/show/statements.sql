-- Every sentence that links a fragment to another, or that holds its group together, and whose it
-- is. One row per sentence and kind of link.
with members as (
    select fragment_id from joins where join_id in (select join_id from joins where fragment_id = $fragment_id)
),

said as (
    select *, unnest([fragment_id_1, fragment_id_2]) as fragment_id
    from links
    where source <> 'verdict' and (
        $fragment_id in (fragment_id_1, fragment_id_2)
        or (kind = 'join' and fragment_id_1 in (from members) and fragment_id_2 in (from members))
    )
)

select
    said.kind,
    string_agg(distinct said.fragment_id, ' + ' order by said.fragment_id) as fragments,
    said.sentence,
    said.source_name as source,
    sources.credit,
    concat_ws(', line ', said.file, said.line) as place
from said
left join sources on said.source_name = sources.name
group by said.kind, said.sentence, said.source_name, sources.credit, said.file, said.line
order by said.kind <> 'join', said.kind, fragments, source, place, said.sentence
