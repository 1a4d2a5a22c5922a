-- The words around each of `shown_hits`, with the hits in guillemets. One row per result.
create or replace macro mart.main.genizah_snippets() as table
-- Seven words on either side, unless another hit stands among them.
with spans as (
    select
        *,
        position + n_words - 1 as last_word,
        max(position + n_words - 1) over (in_text rows between unbounded preceding and 1 preceding) as done,
        lead(position) over in_text as next_hit
    from shown_hits
    window in_text as (partition by rank, text_number order by position, n_words)
),

-- With search_contents first, DuckDB takes its columns for genizah_search's arguments, and fails.
-- With one equality in the join, and not two, it reads only the texts that are shown.
texts as (
    select spans.*, contents.source, fold_pieces(contents.text) as pieces
    from spans
    join search_contents as contents on spans.id = contents.id and starts_with(contents.kind, spans.kind)
),

excerpts as (
    select
        rank, result, is_best, text_number, position, n_words, source, kind,
        concat(
            case when position - 7 > coalesce(done + 8, 1) then '… ' else case when done is null and not is_best then ' | ' else '' end end,
            array_to_string(pieces[greatest(position - 7, coalesce(done + 8, 1)):position - 1], ''),
            regexp_replace(
                array_to_string(pieces[greatest(position, coalesce(done + 1, 1)):last_word], ''),
                '(?s)^(.*[' || fold_digits() || fold_alphabet() || '])', '«\1»'
            ),
            array_to_string(pieces[greatest(last_word, coalesce(done, 0)) + 1:coalesce(least(last_word + 7, next_hit - 1), last_word + 7)], ''),
            case when next_hit is null and last_word + 7 < len(pieces) then '…' else '' end
        ) as excerpt
    from texts
)

select
    rank,
    any_value(result) as result,
    any_value(source) filter (is_best) as source,
    any_value(kind) filter (is_best) as found_in,
    trim(regexp_replace(
        replace(string_agg(excerpt, '' order by not is_best, text_number, position, n_words), '……', '…'), '\s+', ' ', 'g'
    )) as snippet
from excerpts
group by rank;
