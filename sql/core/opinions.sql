-- What each person holds now: their latest verdict on a pair, unless they withdrew it. A verdict
-- follows its fragments when their ids change. One row per pair and person.
-- View.
with given as (
    select unnest([fragment_id_1, fragment_id_2, classmark_1, classmark_2]) as name from verdict_history
),

-- An id means its fragment, and an alias means one if no other fragment shares it.
meanings as (
    select name, arg_min(fragment_id, is_alias::integer) as fragment_id
    from (
        select fragment_id as name, fragment_id, false as is_alias from fragments
        union all
        select alias as name, fragment_id, true as is_alias from aliases
    ) as names
    where name in (select name from given)
    group by name
    having not bool_and(is_alias) or count(distinct fragment_id) = 1
),

followed as (
    select
        h.verdict_id, h.verdict, h.who, h.decided_at, h.note, h.arrangement,
        lower(nfc_normalize(trim(coalesce(h.on_behalf_of, h.who)))) as person,
        coalesce(mark_1.fragment_id, id_1.fragment_id, h.fragment_id_1) as one,
        coalesce(mark_2.fragment_id, id_2.fragment_id, h.fragment_id_2) as other,
        coalesce(mark_1.fragment_id, id_1.fragment_id) is not null
            and coalesce(mark_2.fragment_id, id_2.fragment_id) is not null as both_in_mart
    from verdict_history as h
    left join meanings as mark_1 on h.classmark_1 = mark_1.name
    left join meanings as mark_2 on h.classmark_2 = mark_2.name
    left join meanings as id_1 on h.fragment_id_1 = id_1.name
    left join meanings as id_2 on h.fragment_id_2 = id_2.name
),

-- The order does not depend on verdict_id, so marts that hold the same history agree.
latest as (
    select *
    from followed
    qualify row_number() over (
        partition by least(one, other), greatest(one, other), person
        order by decided_at desc, verdict desc, note, who
    ) = 1
)

select
    verdict_id,                             -- Its row in verdict_history.
    least(one, other) as fragment_id_1,     -- The fragment with the lower id.
    greatest(one, other) as fragment_id_2,  -- The fragment with the higher id.
    verdict,                                -- join, not_join or unsure.
    who,                                    -- Who holds it. Names that differ only in case are one person.
    decided_at,
    note,
    arrangement,
    both_in_mart                            -- False if a fragment is not in the mart, so that it does not count.
from latest
where verdict <> 'withdrawn' and one <> other
