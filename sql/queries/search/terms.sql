prepare search_terms as
with letter_forms as materialized (
    select unnest(columns(*)) from (select unnest($letters::text::json::struct(written text[], letters text[], in_hebrew text[])))
),

vocabulary as materialized (
    select unnest(columns(*)) from (select unnest($vocabulary::text::json::struct(kind text[], spelling text[], folded_spelling text[], word_key text[])))
),

typed_question as materialized (select $words::text as words, $person::text as person, $passage::text as passage, $top::text::bigint as top),
typed_terms as materialized (from genizah_terms())

select
    to_json(list(typed_terms)) as terms,
    bool_or(part = 3 or (term > 1 and regexp_matches(lower(piece), '^(\d|[ivxlc]+[a-d]?[^a-z])'))) as may_cite,
    (select to_json(list(probes)) from genizah_probes() as probes) as probes
from typed_terms;

execute search_terms(words := getvariable('search_inputs')['words'], person := getvariable('search_inputs')['person'], passage := getvariable('search_inputs')['passage'], top := getvariable('search_inputs')['top'], letters := getvariable('search_inputs')['letters'], vocabulary := getvariable('search_inputs')['vocabulary'])
