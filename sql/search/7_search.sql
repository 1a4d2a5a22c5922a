-- Search itself. docs/guide/search.md describes its arguments and columns.

-- `Judeo-Arabic (isolated words); Hebrew` as ` judeoarabic isolated words hebrew `.
create or replace macro mart.main.genizah_labels(text) as
    ' ' || trim(regexp_replace(regexp_replace(lower(text), 'juda?eo[- ]?', 'judeo', 'g'), '[^a-z]+', ' ', 'g')) || ' ';

-- One row. Its `refusal` names a filter that is given something unknown, and is otherwise NULL.
create or replace macro mart.main.genizah_unknown_choice(library, language, material) as table
with given as (
    select unnest(['library', 'language', 'material']) as name, unnest([library::varchar, language::varchar, material::varchar]) as typed
),

unknown as (
    select given.name, given.typed, string_agg(choices.choice, ', ' order by choices.choice) filter (choices.is_listed) as listed
    from given
    left join search_choices as choices on given.name = choices.name
    where concat(library, language, material) <> '' and given.typed is not null
    group by given.name, given.typed
    having bool_or(case
        when lower(choices.choice) = lower(given.typed) then true
        when given.name = 'language' and not regexp_matches(given.typed, '(?i)[;,|/&+*]|^-| (and|or) ') then
            contains(genizah_labels(choices.choice), genizah_labels(given.typed))
    end) is not true
)

select min('''' || typed || ''' is no known ' || name || '. The mart has: ' || coalesce(listed, 'none') || '. Give one.') as refusal
from unknown;

create or replace macro mart.main.genizah_search(
    words, library := null, language := null, material := null, year_from := null, year_to := null,
    min_height := null, max_height := null, min_width := null, max_width := null,
    person := null, passage := null, top := null
) as table
with checked as (
    select
        case
            when greatest(length(words::varchar), length(person::varchar), length(passage::varchar), length(concat(library, language, material))) > 1000 then
                error('A search takes up to 1,000 characters. Use fewer words.')
            when year_from > year_to or min_height > max_height or min_width > max_width then
                error('A range runs backwards. Give its lower end first, as in 1100-1150.')
            when top < 1 then error('top is ' || top || '. Ask for at least 1 row.')
            when refusal is not null then error(refusal)
            else words::varchar
        end as typed_words
    from genizah_unknown_choice(library, language, material)
),

typed_terms as materialized (
    from genizah_terms(
        (select typed_words from checked),
        person::varchar, passage::varchar
    )
),

typed_passages as materialized (
    from genizah_passages()
),

typed_units as materialized (
    from genizah_units(passage::varchar)
),

-- With filters alone, or only words to leave out, the one clause is met by unit 0.
wanted as materialized (
    select
        coalesce(bit_or(clauses) filter (clauses > 0), 1) as all_clauses,
        coalesce(bool_and(clauses < 0), concat(words) = '') as is_every_text,
        coalesce(bool_or(clauses > 0 and part = 1), false) as has_words
    from typed_units
),

-- Unit 0 is found in every text, and shows its beginning.
text_hits as materialized (
    select
        unit, text_number, max(closeness) as closeness, count(*) as n_hits,
        arg_min(position, position - 1e9 * closeness + 1e-3 * n_words) as position,
        arg_min(n_words, position - 1e9 * closeness + 1e-3 * n_words) as n_words,
        count(*) over (partition by unit) as n_texts
    from genizah_hits()
    group by unit, text_number
    union all
    select 0, t.text_number, (t.kind = 'record')::integer, 1, 8, 0, 1
    from search_texts as t
    join wanted on wanted.is_every_text
),

-- BM25 with its usual constants, for a mart of 100,000 texts of 400 characters.
fragment_hits as materialized (
    select
        hits.*, covered.fragment_number, coalesce(units.clauses, 1) as clauses,
        ln(1 + 1e5 / hits.n_texts) * hits.n_hits / (hits.n_hits + 0.3 + 0.9 * covered.n_characters / 400) as weight
    from search_coverage as covered
    join text_hits as hits on covered.text_number = hits.text_number
    left join typed_units as units on hits.unit = units.term
    where hits.unit = 0 or units.term is not null
),

-- Each unit has a bit, so that it counts once for a fragment, at its closest.
fragment_texts as (
    select
        fragment_number, text_number, count(*) as n_units, bit_or(clauses) as clauses, sum(closeness) as closeness,
        sum(round(weight * 1e6)::bigint) as weight,
        bit_or((closeness > 0)::bigint << unit) as found_units,
        bit_or((closeness > 1)::bigint << unit) as close_units,
        bit_or((closeness > 2)::bigint << unit) as exact_units
    from fragment_hits
    group by fragment_number, text_number
),

-- A classmark that is asked for comes before the records that cite it.
complete as (
    select
        fragment_number, has_words,
        bit_count(bit_or(found_units))::integer + bit_count(bit_or(close_units)) + bit_count(bit_or(exact_units)) as closeness,
        max({
            'is_classmark': text_number = fragment_number and regexp_matches(concat(words), '\d') and clauses = all_clauses,
            'n_units': n_units, 'closeness': closeness, 'weight': weight, 'earliest': -text_number
        }) as best
    from fragment_texts, wanted
    group by fragment_number, all_clauses, has_words
    having bit_or(clauses) = all_clauses
),

described as (
    select covered.fragment_id
    from records as r
    join record_fragments as covered on r.record_id = covered.record_id
    left join overruled_dates as overruled
        on covered.record_id = overruled.record_id and covered.fragment_id = overruled.fragment_id
    where concat(language, material, year_from, year_to) <> ''
    group by covered.fragment_id
    having (language is null or bool_or(contains(genizah_labels(r.language), genizah_labels(language::varchar))))
        and (material is null or bool_or(r.material = replace(lower(material::varchar), 'parchment', 'vellum')))
        and (concat(year_from, year_to) = '' or bool_or(
            overruled.record_id is null
            and coalesce(r.year_to, r.year_from) >= coalesce(year_from, -9999)
            and coalesce(r.year_from, r.year_to) <= coalesce(year_to, 9999)
        ))
),

found as (
    select
        f.fragment_id, f.classmark, f.library as holder, f.sort_key, complete.fragment_number,
        complete.closeness, complete.has_words, complete.best, -complete.best.earliest as best_text
    from complete
    join search_texts as own on complete.fragment_number = own.text_number
    join fragments as f on own.id = f.fragment_id
    where (library is null or lower(f.library) = lower(library::varchar))
        and (min_height is null or f.height_cm >= min_height) and (max_height is null or f.height_cm <= max_height)
        and (min_width is null or f.width_cm >= min_width) and (max_width is null or f.width_cm <= max_width)
        and (concat(language, material, year_from, year_to) = '' or f.fragment_id in (from described))
),

-- Fragments that are found by one and the same text are one result.
grouped as (
    select
        *,
        list(fragment_id) over (same_text rows between 1 following and unbounded following) as others
    from found
    window same_text as (partition by best_text order by closeness desc, sort_key, fragment_id)
    qualify row_number() over same_text = 1
),

results as materialized (
    select
        *,
        row_number() over (
            order by best.is_classmark desc, closeness desc, best.n_units desc,
                case when has_words then best.weight else 0 end desc, sort_key, fragment_id
        ) as rank,
        count(*) over () as n_results
    from grouped
    qualify top is null or rank <= top
),

shown_hits as materialized (
    select
        results.rank, hits.text_number, hits.position, hits.n_words, texts.kind, texts.id,
        hits.text_number = results.best_text as is_best,
        {
            'fragment_id': results.fragment_id, 'classmark': results.classmark, 'holder': results.holder,
            'others': results.others, 'n_results': results.n_results
        } as result
    from fragment_hits as hits
    join results on hits.fragment_number = results.fragment_number
    join search_texts as texts on hits.text_number = texts.text_number
    qualify row_number() over (
        partition by results.rank, hits.unit order by is_best desc, hits.closeness desc, hits.text_number
    ) = 1
)

select
    rank, result.fragment_id, result.classmark, result.holder as library, source, found_in, snippet,
    coalesce(result.others, []) as other_fragment_ids, result.n_results
from genizah_snippets()
order by rank;

drop table temp.typed_terms;
drop table temp.typed_units;
drop table temp.typed_passages;
drop table temp.shown_hits;
