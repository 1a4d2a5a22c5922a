-- From the typed words to the words of the index.

-- What to look up in search_words for each typed word. Closeness is 2 for another spelling, 1 with a
-- prefix, and 0 for the consonants of the other script. `ketub*` is also the start of longer words,
-- and is not matched by sound, which would find every כתב.
create or replace macro mart.main.genizah_probes() as table
with listed as materialized (
    select
        t.term, t.spelling, t.folded, t.word_key, t.is_prefix,
        list_distinct(list_append(list(v.folded_spelling), t.folded)) as forms,
        bool_or(v.kind <> 'terms') is true as is_listed
    from typed_terms as t
    left join vocabulary as v on t.word_key = v.word_key
    group by t.term, t.spelling, t.folded, t.word_key, t.is_prefix
),

-- A prefix that is often a root's first letter needs a longer word.
prefixes as (
    select unnest(string_split('ו ה ב ל וה וב ול אל ואל באל לל ולל ובאל', ' ')) as prefix, 3 as shortest
    union all
    select unnest(string_split('כ מ ש ד וכ ומ וש מה שה שב של פאל כאל', ' ')), 4
),

probes as (
    select
        term, translate(lookup, '#~', '~#') as lookup,
        case when left(lookup, 1) in ('#', '~') then 0 else 2 end as closeness, false as is_start
    from (select term, unnest(fold_lookups(spelling, folded, word_key, not (is_listed or is_prefix))) as lookup from listed)
    union all
    select term, unnest([folded, '=' || folded, '=' || fold_plain(spelling)]), 2, true
    from listed
    where is_prefix
    union all
    select term, prefix || form, 1, is_prefix and form = folded
    from (select term, is_prefix, folded, unnest(forms) as form from listed), prefixes
    where fold_is_hebrew(form) and length(form) >= shortest
)

select
    term, lookup, closeness, is_start and length(lookup) > 1 as is_start, fold_initials(lookup) as first_initials,
    case when is_start and length(lookup) = 2 then 32 * 32 when is_start and length(lookup) = 3 then 32 else 1 end as n_initials
from probes
where lookup is not null;

-- One row per probe and word that it finds.
create or replace macro mart.main.genizah_probed() as table
select probes.term, probes.closeness, probes.is_start, words.word_number, words.spelling, words.in_hebrew, words.is_ordinary
from search_words as words
join (select *, unnest(range(first_initials, first_initials + n_initials))::integer as initials from word_probes) as probes
    on words.initials = probes.initials
where case when probes.is_start then starts_with(words.lookup, probes.lookup) else words.lookup = probes.lookup end;

-- The indexed words that each typed word may be. Closeness is 3 for its exact spelling, 2 for
-- another, and 1 with a prefix or by its sound in the other script.
create or replace macro mart.main.genizah_matches() as table
with found as (
    select
        units.unit, units.clauses, units.n_words, units.term - units.unit as distance, words.word_number,
        case
            when words.spelling = units.spelling or (words.is_start and starts_with(words.spelling, units.spelling)) then 3
            else words.closeness
        end as closeness,
        coalesce(words.in_hebrew, units.folded) as hebrew,
        case when words.in_hebrew is null then words.spelling else units.spelling end as latin,
        bool_or(words.is_ordinary and words.spelling = units.spelling) over (partition by units.term) as is_ordinary
    from probed_words as words
    join typed_units as units on words.term = units.term
    -- An English word must start as typed, or coll* would find "colour".
    where units.is_literal and (not (words.is_start and words.is_ordinary) or starts_with(words.spelling, fold_plain(units.spelling)))
)

select unit, clauses, n_words, distance, word_number, greatest(max(closeness), 1) as closeness
from found
where case
    when closeness > 0 then true
    when is_ordinary or length(hebrew) < 3 then false
    else fold_reads_as(hebrew, latin)
end
group by unit, clauses, n_words, distance, word_number;
