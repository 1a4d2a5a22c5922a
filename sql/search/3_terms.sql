-- From what was typed to the places in the texts that answer it. A unit is what must be found: a
-- word, a phrase, a person or a passage. Parts 1, 2 and 3 are the words, the person and the passage.

-- These steps read CTEs of genizah_search, which calls them. DuckDB checks a macro as it is made,
-- so empty tables stand in for the CTEs until then.
create temp table typed_terms (part int, term int, unit int, piece text, spelling text, folded text, word_key text);
create temp table typed_units (part int, term int, unit int, n_words int, word_key text, is_literal boolean);
create temp table typed_passages (corpus text, book text, first_term int, first_place int, last_place int);
create temp table shown_hits (rank int, text_number int, position int, n_words int, kind text, id text, is_best boolean);

-- One row per typed word. A phrase is in quotation marks, or has digits and no space, as `13J5.3`.
create or replace macro mart.main.genizah_terms(typed_words, typed_person, typed_passage) as table
with chunks as (
    select 1 as part, unnest(chunks) as chunk, generate_subscripts(chunks, 1) as chunk_number
    from (select regexp_extract_all(fold_quotes(translate(typed_words, '“”„', '"""')), '"[^"]*"?|[^\s"]+') as chunks)
    union all
    select 2, typed_person, 1
    union all
    select 3, typed_passage, 1
),

pieces as (
    select part, chunk, chunk_number, unnest(pieces) as piece, generate_subscripts(pieces, 1) as piece_number
    from (select *, fold_pieces(replace(chunk, '|', ' ') || ' ') as pieces from chunks)
),

spelled as materialized (
    select *, fold_spelling(piece) as spelling from pieces
),

folded as (
    select *, fold_rules(spelling) as folded from spelled
),

numbered as (
    select *, row_number() over (order by part, chunk_number, piece_number) as term from folded where spelling <> ''
)

select
    part, term, piece, spelling, folded,
    fold_key(spelling, folded) as word_key,
    case when part > 1 or regexp_matches(chunk, '["0-9]') then min(term) over (partition by part, chunk_number) else term end as unit
from numbered;

create or replace macro mart.main.genizah_chapter(numeral) as
    coalesce(
        try_cast(numeral as integer),
        case when starts_with(numeral, 'c') then 100 else 0 end
        + 10 * coalesce(list_position(string_split('x xx xxx xl l lx lxx lxxx xc', ' '), regexp_extract(numeral, '^c?(xc|xl|l?x*)', 1)), 0)
        + coalesce(list_position(string_split('i ii iii iv v vi vii viii ix', ' '), regexp_extract(numeral, '[iv].*')), 0)
    );

-- The passages among the typed words. One row per passage and work that it may mean.
create or replace macro mart.main.genizah_passages() as table
with surroundings as (
    select
        part, term,
        ' ' || string_agg(word_key, ' ') over (partition by part order by term rows 9 preceding) as before,
        lower(coalesce(string_agg(piece, '') over (partition by part order by term rows between 1 following and 7 following), '')) as after
    from typed_terms
    where part <> 2
),

located as (
    select
        *,
        regexp_extract(
            after,
            '^((\d{1,3}|[ivxlc]+)(?:([ab])|[:.,]? ?(\d{1,3}))?(?: ?[-–] ?(\d{1,3})?(?:([ab])|[:.](\d{1,3}))?)?)[.,;"]* ',
            ['written', 'chapter', 'side', 'verse', 'end', 'end_side', 'end_verse']
        ) as place
    from surroundings
),

named as (
    select
        located.part, located.term, books.corpus, books.book, books.name_key,
        place.written,
        genizah_chapter(place.chapter) as chapter,
        place.side <> '' as is_folio,
        place.verse <> '' as has_verse,
        try_cast(translate(place.side, 'ab', '12') || place.verse as integer) as verse,
        try_cast(place."end" as integer) as end_number,
        try_cast(translate(place.end_side, 'ab', '12') || place.end_verse as integer) as end_verse
    from located
    join search_books as books on ends_with(located.before, ' ' || books.name_key)
    where place.written <> '' or (located.part = 3 and located.after = '')
    qualify length(books.name_key) = max(length(books.name_key)) over (partition by located.term)
)

select
    part, corpus, book,
    term - len(string_split(name_key, ' ')) + 1 as first_term,
    term + len(regexp_extract_all(written, '\d+|[a-z]+')) as last_term,
    chapter * 1000 + coalesce(verse, 0) as first_place,
    case
        when written = '' then 999999
        when end_verse is not null then coalesce(end_number, chapter) * 1000 + end_verse
        when has_verse then chapter * 1000 + coalesce(end_number, verse)
        when end_number is not null then end_number * 1000 + 999
        else chapter * 1000 + coalesce(verse, 999)
    end as last_place
from named
where case when is_folio then ends_with(corpus, 'Talmud') else not (has_verse and corpus = 'Babylonian Talmud') end;

-- The indexed words that each typed word may be. Closeness is 3 for its exact spelling, 2 for
-- another, and 1 with a prefix or by its sound in the other script.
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
        unnest(fold_lookups(spelling, folded, word_key, is_unlisted)) as lookup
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
)

select term, word_number, greatest(max(closeness), 1) as closeness
from scripts
where case
    when closeness > 0 then true
    when is_ordinary or length(hebrew) < 3 then false
    else regexp_full_match(latin, fold_reading(hebrew))
end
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
    from typed_units
    where part = 2 and not fold_is_title(word_key)
)

select
    wanted.unit, places.text_number, places.position - wanted.distance as position, wanted.n_words,
    min(wanted.closeness) as closeness
from search_places as places
join wanted on places.word_number = wanted.word_number
group by wanted.unit, places.text_number, places.position - wanted.distance, wanted.n_words
having count(*) = wanted.n_words
union all
select asked.first_term, cited.text_number, cited.position, cited.n_words, 3
from search_mentions as cited
join typed_passages as asked on cited.heading = asked.corpus and cited.name = asked.book
where cited.first_place <= asked.last_place and asked.first_place <= cited.last_place
union all
select people.unit, named.text_number, named.position, named.n_words, 3
from search_mentions as named, people
where named.heading = 'person' and people.name_key is not null and (
    contains(' ' || named.name || ' ', people.name_key)
    or contains(replace(replace(' ' || named.name || ' ', ' levi ', ' '), ' kohen ', ' '), people.name_key)
);
