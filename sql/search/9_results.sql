-- From the ranked hits to the rows that are shown, with the words around each hit. One row per result.
create or replace macro mart.main.genizah_results() as table
-- Each unit is shown in the best text if it is there, and otherwise where it is closest.
with shown as (
    select distinct on (rank, place, case when is_leader then unit end) *
    from ranked_hits
    order by is_best desc, closeness desc, text_number
),

-- Seven words on either side, unless another hit stands among them.
spans as (
    select
        *,
        fold_pieces(text) as pieces,
        position + n_words - 1 as last_word,
        max(position + n_words - 1) over (in_text rows between unbounded preceding and 1 preceding) as done,
        lead(position) over in_text as next_hit
    from shown
    window in_text as (partition by rank, place, text_number order by position, n_words)
),

excerpts as (
    select
        *,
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
    from spans
)

select
    rank,
    arg_min(fragment_id, place) as fragment_id,
    arg_min(classmark, place) as classmark,
    any_value(case when is_leader then library end) as library,
    any_value(case when is_best then source end) as source,
    any_value(case when is_best then kind end) as found_in,
    trim(regexp_replace(
        replace(string_agg(case when is_leader then excerpt end, '' order by not is_best, text_number, position, n_words), '……', '…'),
        '\s+', ' ', 'g'
    )) as snippet,
    coalesce(list(fragment_id order by place) filter (not is_leader), []) as other_fragment_ids,
    n_results
from excerpts
group by rank, n_results
order by rank;
