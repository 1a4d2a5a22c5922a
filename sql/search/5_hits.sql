-- From the typed words to the places in the texts that answer them.

-- The typed words by unit. A passage's words are one unit, which as a filter is not also looked for
-- word by word. Units with OR between them make one clause, and every clause must be met. A unit
-- that is typed again is kept once, with a bit in `clauses` for each clause that it meets, or with
-- -1 if it must not be found.
create or replace macro mart.main.genizah_units(typed_passage) as table
with terms as (
    select
        t.part, t.term, t.operator, t.is_prefix, t.piece, t.spelling,
        coalesce(min(p.first_term) filter (p.fault is null), t.unit) as unit,
        count(p.book) > count(p.fault) as is_passage,
        case
            when t.part <> 3 then true
            when is_passage then false
            else error(
                '''' || typed_passage || ''' cannot be read as a passage. '
                || coalesce(min(p.fault), trim(t.piece) || ' is no book that search knows, nor part of a place in one.')
                || ' Write it like Genesis 9, Gen. 8:20-10:2, Yoma 2b or Mishneh Torah Shabbat 2.'
            )
        end as is_literal
    from typed_terms as t
    left join typed_passages as p on t.term between p.first_term and p.last_term
    group by t.part, t.term, t.operator, t.is_prefix, t.piece, t.spelling, t.unit
),

units as (
    select
        unit, min(part) as part, count(*) as n_words, max(operator) as operator,
        list({'term': term, 'is_literal': is_literal}) as words,
        concat(min(part), string_agg(case when is_passage or is_prefix then piece else spelling end, ' ' order by term)) as wording
    from terms
    group by unit
),

numbered as (
    select
        *,
        count(nullif(operator, 'OR')) over (order by unit) as clause,
        operator = 'OR-' or (operator = '-' and lead(operator) over (order by unit) = 'OR') as is_misused
    from units
),

kept as (
    select
        min(unit) as unit, min(part) as part, any_value(n_words) as n_words, arg_min(words, unit) as words,
        bit_or(case
            when is_misused then error('OR cannot join a word that is left out. Write flax OR linen -silk.')
            when operator = '-' then -1
            else 1::bigint << clause
        end) as clauses
    from numbered
    group by wording, operator = '-'
)

select unit, n_words, clauses, word.term, word.is_literal, part
from (select *, unnest(words) as word from kept);

-- The indexed words that each typed word may be. Closeness is 3 for its exact spelling, 2 for
-- another, and 1 with a prefix or by its sound in the other script. `ketub*` is also the start of
-- longer words, and is not matched by sound, which would find every כתב.
create or replace macro mart.main.genizah_matches() as table
with forms as (
    select term, folded as form from typed_terms
    union
    select t.term, v.folded_spelling from typed_terms as t join vocabulary as v on t.word_key = v.word_key
),

-- A prefix that is often a root's first letter needs a longer word.
prefixes as (
    select unnest(string_split('ו ה ב ל וה וב ול אל ואל באל לל ולל ובאל', ' ')) as prefix, 3 as shortest
    union all
    select unnest(string_split('כ מ ש ד וכ ומ וש מה שה שב של פאל כאל', ' ')), 4
),

own as (
    select
        term, spelling, folded,
        unnest(fold_lookups(spelling, folded, word_key, is_unlisted and not is_prefix)) as lookup
    from (
        select *, word_key not in (select v.word_key from vocabulary as v where v.kind <> 'terms') as is_unlisted
        from typed_terms
    )
),

probes as (
    select
        term, spelling, folded, translate(lookup, '#~', '~#') as lookup,
        case when left(lookup, 1) in ('#', '~') then 0 else 2 end as closeness
    from own
    union all
    select term, null, null, prefix || form, 1
    from forms, prefixes
    where fold_is_hebrew(form) and length(form) >= shortest
),

found as (
    select
        probes.term, words.word_number, probes.folded, probes.spelling as typed, words.spelling,
        case when words.spelling = probes.spelling then 3 else probes.closeness end as closeness,
        bool_or(words.is_ordinary and words.spelling = probes.spelling) over (partition by probes.term) as is_ordinary
    from search_words as words
    join probes on words.lookup = probes.lookup
),

scripts as (
    select
        *,
        case when fold_is_hebrew(folded) then folded else fold_letters(spelling) end as hebrew,
        case when fold_is_hebrew(folded) then spelling else typed end as latin
    from found
),

starts as (
    select term, spelling, unnest([folded, '=' || folded, '=' || fold_plain(spelling)]) as lookup, 2 as closeness
    from typed_terms
    where is_prefix
    union all
    select term, folded, prefix || folded, 1
    from typed_terms, prefixes
    where is_prefix and fold_is_hebrew(folded) and length(folded) >= shortest
)

select term, word_number, greatest(max(closeness), 1) as closeness
from (
    select term, word_number, closeness
    from scripts
    where case
        when closeness > 0 then true
        when is_ordinary or length(hebrew) < 3 then false
        else regexp_full_match(latin, fold_reading(hebrew))
    end
    union all
    -- An English word must start as typed, or coll* would find "colour".
    select starts.term, words.word_number, case when starts_with(words.spelling, starts.spelling) then 3 else starts.closeness end
    from search_words as words
    join starts on left(words.lookup, 2) = left(starts.lookup, 2) and starts_with(words.lookup, starts.lookup)
    where not words.is_ordinary or starts_with(words.spelling, fold_plain(starts.spelling))
)
group by term, word_number;

-- One row per unit and place at which it is found.
create or replace macro mart.main.genizah_hits() as table
with wanted as (
    select
        units.unit, units.term - units.unit as distance, units.n_words, matches.word_number, matches.closeness
    from genizah_matches() as matches
    join typed_units as units on matches.term = units.term
    where units.is_literal
),

people as (
    select min(unit) as unit, ' ' || string_agg(word_key, ' ' order by term) || ' ' as name_key
    from typed_terms
    where part = 2 and not fold_is_title(word_key)
)

select
    wanted.unit, places.text_number, places.position - wanted.distance as position, wanted.n_words,
    min(wanted.closeness) as closeness
from search_places as places
join wanted on places.word_number = wanted.word_number
group by wanted.unit, places.text_number, places.position - wanted.distance, wanted.n_words
having bit_or(1::bigint << wanted.distance) = (1::bigint << wanted.n_words) - 1
union all
select asked.first_term, cited.text_number, cited.position, cited.n_words, 3
from search_mentions as cited
join typed_passages as asked on cited.heading = asked.corpus and cited.name = asked.book
where asked.fault is null and cited.first_place <= asked.last_place and asked.first_place <= cited.last_place
    and (asked.is_folio is null or asked.is_folio = cited.is_folio)
union all
select people.unit, named.text_number, named.position, named.n_words, 3
from search_mentions as named, people
where named.heading = 'person' and people.name_key is not null and (
    contains(' ' || named.name || ' ', people.name_key)
    or contains(replace(replace(' ' || named.name || ' ', ' levi ', ' '), ' kohen ', ' '), people.name_key)
);
