-- The transcribed sides of two fragments, and those that run across them. One row per edition and side.
select
    list_contains(t.fragment_ids, $first) as is_first,
    list_contains(t.fragment_ids, $second) as is_second,
    t.side,
    if(t.fragment_id is null, array_to_string(t.fragment_ids, ' + '), null) as runs_across,
    t.editor, t.text, t.url, t.source, sources.credit, sources.licence
from transcriptions as t
left join sources on t.source = sources.name
where list_has_any(t.fragment_ids, [$first, $second])
order by t.source, t.document, t.line, t.side
