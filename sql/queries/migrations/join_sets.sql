-- Until the next refresh, each listed join and each sentence's links are one set.
insert into join_sets by name
with members as (
    select join_id, null as statement, fragment_id from joins where source = 'joins'
    union
    select null, (source_name, source, file, line, sentence), unnest([fragment_id_1, fragment_id_2])
    from links
    where kind = 'join' and source <> 'verdict'
)

select dense_rank() over (order by join_id, statement) as set_id, fragment_id, join_id from members;
