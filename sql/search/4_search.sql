-- Search itself. docs/search.md describes its arguments and columns.

-- `Judeo-Arabic (isolated words); Hebrew` as ` judeoarabic isolated words hebrew `.
create or replace macro mart.main.genizah_labels(text) as
    ' ' || trim(regexp_replace(regexp_replace(lower(text), 'juda?eo[- ]?', 'judeo', 'g'), '[^a-z]+', ' ', 'g')) || ' ';

-- The words around each of `shown_hits`, with the hits in guillemets. One row per result.
create or replace macro mart.main.genizah_snippets() as table
with texts as (
    select contents.kind, contents.id, contents.source, fold_pieces(contents.text) as pieces
    from search_contents as contents
    where contents.id in (select id from shown_hits)
),

-- Seven words on either side, unless another hit stands among them.
spans as (
    select
        *,
        position + n_words - 1 as last_word,
        max(position + n_words - 1) over (in_text rows between unbounded preceding and 1 preceding) as done,
        lead(position) over in_text as next_hit
    from shown_hits
    window in_text as (partition by rank, text_number order by position, n_words)
),

excerpts as (
    select
        spans.rank, spans.is_best, spans.text_number, spans.position, spans.n_words, texts.source, texts.kind,
        concat(
            case when position - 7 > coalesce(done + 8, 1) then '… ' else case when done is null and not is_best then ' | ' else '' end end,
            array_to_string(pieces[greatest(position - 7, coalesce(done + 8, 1)):position - 1], ''),
            regexp_replace(
                array_to_string(pieces[greatest(position, coalesce(done + 1, 1)):last_word], ''),
                '(?s)^(.*[0-9' || fold_alphabet() || '])', '«\1»'
            ),
            array_to_string(pieces[greatest(last_word, coalesce(done, 0)) + 1:coalesce(least(last_word + 7, next_hit - 1), last_word + 7)], ''),
            case when next_hit is null and last_word + 7 < len(pieces) then '…' else '' end
        ) as excerpt
    from spans
    join texts on spans.kind = texts.kind and spans.id = texts.id
)

select
    rank,
    any_value(source) filter (is_best) as source,
    any_value(kind) filter (is_best) as found_in,
    trim(regexp_replace(
        replace(string_agg(excerpt, '' order by not is_best, text_number, position, n_words), '……', '…'), '\s+', ' ', 'g'
    )) as snippet
from excerpts
group by rank;

create or replace macro mart.main.genizah_search(
    words, library := null, language := null, material := null, year_from := null, year_to := null,
    min_height := null, max_height := null, min_width := null, max_width := null,
    person := null, passage := null, top := null
) as table
with typed_terms as materialized (
    from genizah_terms(words::varchar, person::varchar, passage::varchar)
),

typed_passages as materialized (
    from genizah_passages()
),

-- A passage's words are one unit. As a filter, it is not also looked for word by word.
typed_units as materialized (
    select *, count(*) over (partition by unit) as n_words
    from (
        select
            t.part, t.term, t.word_key,
            coalesce(min(p.first_term), t.unit) as unit,
            t.part <> 3 or count(p.book) = 0 as is_literal
        from typed_terms as t
        left join typed_passages as p on t.term between p.first_term and p.last_term
        group by t.part, t.term, t.word_key, t.unit
    )
),

-- With filters alone, every text is a hit, and shows its beginning.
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
    where concat(words, person, passage) = ''
),

-- BM25 with its usual constants, for a mart of 100,000 texts of 400 characters.
fragment_hits as materialized (
    select
        hits.*, covered.fragment_number,
        ln(1 + 1e5 / hits.n_texts) * hits.n_hits / (hits.n_hits + 0.3 + 0.9 * covered.n_characters / 400) as weight
    from search_coverage as covered
    join text_hits as hits on covered.text_number = hits.text_number
),

wanted as materialized (
    select greatest(count(distinct unit), 1) as n_wanted from typed_units
),

complete as (
    select fragment_number, sum(closeness) as closeness
    from (select fragment_number, max(closeness) as closeness from fragment_hits group by fragment_number, unit), wanted
    group by fragment_number, n_wanted
    having count(*) = n_wanted
),

-- A classmark that is asked for comes before the records that cite it.
best_texts as (
    select
        fragment_number,
        max({
            'is_classmark': text_number = fragment_number and regexp_matches(concat(words), '\d') and n_units = n_wanted,
            'n_units': n_units, 'closeness': closeness, 'weight': weight, 'earliest': -text_number
        }) as best
    from (
        select
            fragment_number, text_number, count(*) as n_units, sum(closeness) as closeness,
            sum(round(weight * 1e6)::bigint) as weight
        from fragment_hits
        group by fragment_number, text_number
    ), wanted
    group by fragment_number
),

described as (
    select covered.fragment_id
    from records as r
    join record_fragments as covered on r.record_id = covered.record_id
    where concat(language, material, year_from, year_to) <> ''
    group by covered.fragment_id
    having (language is null or bool_or(contains(genizah_labels(r.language), genizah_labels(language::varchar))))
        and (material is null or bool_or(r.material = replace(lower(material::varchar), 'parchment', 'vellum')))
        and (concat(year_from, year_to) = '' or bool_or(
            coalesce(r.year_to, r.year_from) >= coalesce(year_from, -9999)
            and coalesce(r.year_from, r.year_to) <= coalesce(year_to, 9999)
        ))
),

found as (
    select
        f.fragment_id, f.classmark, f.library as holder, f.sort_key, complete.fragment_number,
        complete.closeness, best_texts.best, -best_texts.best.earliest as best_text
    from complete
    join best_texts on complete.fragment_number = best_texts.fragment_number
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
                case when concat(words) = '' then 0 else best.weight end desc, sort_key, fragment_id
        ) as rank,
        count(*) over () as n_results
    from grouped
    qualify top is null or rank <= top
),

shown_hits as materialized (
    select
        results.rank, hits.text_number, hits.position, hits.n_words, texts.kind, texts.id,
        hits.text_number = results.best_text as is_best
    from fragment_hits as hits
    join results on hits.fragment_number = results.fragment_number
    join search_texts as texts on hits.text_number = texts.text_number
    qualify row_number() over (
        partition by results.rank, hits.unit order by is_best desc, hits.closeness desc, hits.text_number
    ) = 1
)

select
    results.rank, results.fragment_id, results.classmark, results.holder as library, snippets.source,
    snippets.found_in, snippets.snippet, coalesce(results.others, []) as other_fragment_ids, results.n_results
from results
join genizah_snippets() as snippets on results.rank = snippets.rank
order by results.rank;

drop table temp.typed_terms;
drop table temp.typed_units;
drop table temp.typed_passages;
drop table temp.shown_hits;
