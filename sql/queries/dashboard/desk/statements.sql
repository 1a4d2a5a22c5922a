-- What the sources say of some fragments, and whose word it is. With $among, only what they say of
-- two of those. One row per sentence and kind of link.
with chosen as (
    select unnest($ids::varchar[]) as fragment_id
),

said as (
    select kind, sentence, source_name, file, line, unnest([fragment_id_1, fragment_id_2]) as fragment_id
    from links
    where source <> 'verdict'
        and (fragment_id_1 in (from chosen))::integer + (fragment_id_2 in (from chosen))::integer > ($among and kind <> 'join')::integer
    union all
    select 'join', 'Listed together as join ' || join_id, 'The joins file', null, null, fragment_id
    from joins
    where source = 'joins' and join_id in (
        select join_id from joins semi join chosen using (fragment_id) group by join_id having count(*) > 1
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
-- "X belongs with A and B" speaks of A and B, though no link has them both.
having count(distinct said.fragment_id) filter (said.fragment_id in (from chosen)) > $among::integer
order by said.kind <> 'join', said.kind, fragments, source, place, said.sentence
