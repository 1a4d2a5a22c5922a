-- From what is sought to the results, best first.

-- One row per unit and place at which it is found.
create or replace macro mart.main.genizah_hits() as table
select
    sought.unit, sought.clauses, places.text_number, places.position - sought.distance as position, sought.n_words,
    min(sought.closeness) as closeness
from search_places as places
join sought_words as sought on places.word_number = sought.word_number
group by sought.unit, sought.clauses, places.text_number, places.position - sought.distance, sought.n_words
having bit_or(1::bigint << sought.distance) = (1::bigint << sought.n_words) - 1
union all
select sought.unit, sought.clauses, said.text_number, said.position, said.n_words, 3
from search_mentions as said
join sought_mentions as sought on said.heading = sought.heading
where case
    when sought.heading = 'person' then
        contains(' ' || said.name || ' ', sought.name)
        or contains(replace(replace(' ' || said.name || ' ', ' levi ', ' '), ' kohen ', ' '), sought.name)
    else
        said.name = sought.name and said.first_place <= sought.last_place and sought.first_place <= said.last_place
        and (sought.is_folio is null or sought.is_folio = said.is_folio)
end;

create or replace macro mart.main.genizah_ranked(all_clauses, is_every_text, has_words, has_digit, top) as table
with text_hits as (
    select
        unit, clauses, text_number, max(closeness) as closeness, count(*) as n_hits,
        arg_min(position, position - 1e9 * closeness + 1e-3 * n_words) as position,
        arg_min(n_words, position - 1e9 * closeness + 1e-3 * n_words) as n_words,
        count(*) over (partition by unit) as n_texts
    from genizah_hits()
    group by unit, clauses, text_number
),

-- Unit 0 is found in every text, and shows its beginning.
fragment_hits as materialized (
    select *
    from (
        select hits.*, covered.fragment_number, covered.kind = 'classmark' as is_classmark, covered.n_characters
        from search_coverage as covered
        join text_hits as hits on covered.text_number = hits.text_number
        union all
        select 0, 1, text_number, (kind = 'record')::integer, 1, 8, 0, 1, fragment_number, kind = 'classmark', n_characters
        from search_coverage
        where is_every_text
    ) as hits
    anti join refused_fragments as refused on hits.fragment_number = refused.fragment_number
),

-- The weight is BM25 with its usual constants, for a mart of 100,000 texts of 400 characters.
-- Each unit has a bit, so that it counts once for a fragment, at its closest.
fragment_texts as (
    select
        fragment_number, text_number, is_classmark, count(*) as n_units, bit_or(clauses) as clauses, sum(closeness) as closeness,
        sum(round(ln(1 + 1e5 / n_texts) * n_hits / (n_hits + 0.3 + 0.9 * n_characters / 400) * 1e6)::bigint) as weight,
        bit_or((closeness > 0)::bigint << unit) as found_units,
        bit_or((closeness > 1)::bigint << unit) as close_units,
        bit_or((closeness > 2)::bigint << unit) as exact_units
    from fragment_hits
    group by fragment_number, text_number, is_classmark
),

-- A classmark that is asked for comes before the records that cite it.
fragments_found as (
    select
        fragment_number, bit_or(clauses) as met_clauses,
        bit_count(bit_or(found_units))::integer + bit_count(bit_or(close_units)) + bit_count(bit_or(exact_units)) as closeness,
        max({
            'is_classmark': is_classmark and has_digit and clauses = all_clauses,
            'n_units': n_units, 'closeness': closeness::integer, 'weight': weight::bigint, 'earliest': -text_number
        }) as best
    from fragment_texts
    group by fragment_number
),

-- Fragments that are found by one and the same text are one result, which the closest of them leads.
grouped as (
    select
        best, max(closeness) as closeness, arg_max(fragment_number, closeness - 1e-9 * fragment_number) as leader,
        list({'fragment_number': fragment_number, 'place': 1e-9 * fragment_number - closeness}) as members
    from fragments_found
    where met_clauses = all_clauses
    group by best
),

ranked as (
    select
        leader, members, -best.earliest as best_text,
        row_number() over (
            order by best.is_classmark desc, closeness desc, best.n_units desc, case when has_words then best.weight else 0 end desc, leader
        ) as rank,
        count(*) over () as n_results
    from grouped
    qualify top is null or rank <= top
)

select
    member.rank, member.n_results, member.place, f.fragment_id, f.classmark, f.library,
    member.fragment_number = member.leader as is_leader, hits.unit, hits.text_number = member.best_text as is_best,
    hits.closeness, hits.text_number, hits.position, hits.n_words, texts.kind, texts.source,
    case when is_leader then texts.text end as text
from (select *, unnest(members, recursive := true) from ranked) as member
join fragment_hits as hits on member.fragment_number = hits.fragment_number
join search_fragments as f on member.fragment_number = f.fragment_number
join search_texts as texts on hits.text_number = texts.text_number;
