-- verdict_history, with the pair and the person that each decision means in this mart. A decision
-- follows its fragments when their ids change. One row per decision.
-- View.
with ends as materialized (
    select distinct
        unnest([fragment_id_1, fragment_id_2]) as id,
        unnest([classmark_1, classmark_2]) as classmark
    from verdict_history
),

names as materialized (
    select name, fragment_id, is_alias
    from (
        select fragment_id as name, fragment_id, false as is_alias from fragments
        union all
        select alias as name, fragment_id, true as is_alias from aliases
    ) as every_name
    where name in (select unnest([id, classmark]) from ends)
),

-- An id means its fragment, and an alias means one if no other fragment shares it.
meanings as (
    select name, arg_min(fragment_id, is_alias::integer) as fragment_id
    from names
    group by name
    having not bool_and(is_alias) or count(distinct fragment_id) = 1
),

-- A table's own id may be another fragment's in another mart, or after a row is deleted. So the
-- classmark decides, and the id counts only where it agrees, or is a bare id of FGP's.
placed as materialized (
    select
        ends.id,
        ends.classmark,
        coalesce(
            by_classmark.fragment_id,
            case
                when ends.classmark is null
                    or (ends.classmark, by_id.fragment_id) in (select (name, fragment_id) from names)
                    or by_id.fragment_id not in (
                        select fragment_id from aliases where kind = 'classmark'
                        union all
                        select fragment_id from record_fragments
                    )
                    then by_id.fragment_id
            end
        ) as fragment_id
    from ends
    left join meanings as by_classmark on ends.classmark = by_classmark.name
    left join meanings as by_id on ends.id = by_id.name
),

followed as (
    select
        h.verdict_id, h.verdict, h.decided_at, h.note, h.arrangement,
        -- A row that was added by SQL may hold anything.
        case when h.verdict = 'join' and h.relation in ('sheet', 'codex') then h.relation end as relation,
        coalesce(h.on_behalf_of, h.who) as who,
        genizah_person(coalesce(h.on_behalf_of, h.who)) as person,
        coalesce(a.fragment_id, a.classmark, a.id) as one,
        coalesce(b.fragment_id, b.classmark, b.id) as other,
        a.fragment_id is not null and b.fragment_id is not null as both_in_mart
    from verdict_history as h
    join placed as a on h.fragment_id_1 = a.id and h.classmark_1 is not distinct from a.classmark
    join placed as b on h.fragment_id_2 = b.id and h.classmark_2 is not distinct from b.classmark
)

select
    verdict_id,                             -- Its row in verdict_history.
    least(one, other) as fragment_id_1,     -- The fragment with the lower id. One that is not in the mart stands as its classmark.
    greatest(one, other) as fragment_id_2,  -- The fragment with the higher id, likewise.
    verdict,
    who,                                    -- Whose it is. A login from another mart has that mart's mark in brackets.
    person,                                 -- That name in lower case: names that differ only in case are one person.
    decided_at,
    note,
    arrangement,
    both_in_mart,                           -- False if a fragment is not in the mart, so that it does not count.
    -- The order does not depend on verdict_id, so marts that hold the same history agree.
    row_number() over (
        partition by least(one, other), greatest(one, other), person
        order by decided_at desc, verdict desc, note, who, relation
    ) = 1 as is_latest,                     -- Whether it is that person's last word on the pair.
    relation
from followed
