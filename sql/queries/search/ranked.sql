-- Keeps the hits of the first results.
set variable search_ranked = (
    with sought_words as (
        select unnest($words::json::struct(unit int, clauses bigint, n_words int, distance int, word_number int, closeness int)[], recursive := true)
    ),

    sought_mentions as (
        select unnest($mentions::json::struct(
            unit int, clauses bigint, heading text, name text, is_folio boolean, first_place int, last_place int
        )[], recursive := true)
    ),

    refused_fragments as (
        from genizah_refused($library, $language, $material, $year_from, $year_to, $min_height, $max_height, $min_width, $max_width)
    ),

    fragment_hits as materialized (from genizah_filtered_hits($is_every_text))

    select to_json(list(hits))::text from genizah_ranked($all_clauses, $has_words, $has_digit, $top) as hits
)
