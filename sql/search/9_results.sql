-- From the hits to the results, best first.

-- One row per hit in a fragment of the first results.
create or replace macro mart.main.genizah_ranked(all_clauses, has_words, has_digit, top, first_asked, last_asked, genre_asked, sort) as table
-- Each unit has a bit, so that it counts once for a fragment, at its closest.
with fragment_texts as (
    select
        fragment_number, text_order, is_classmark, min(text_number) as text_number, count(*) as n_units, bit_or(clauses) as clauses,
        sum(closeness)::integer as closeness, sum(weight)::bigint as weight,
        bit_or((closeness > 0)::bigint << unit) as found_units,
        bit_or((closeness > 1)::bigint << unit) as close_units,
        bit_or((closeness > 2)::bigint << unit) as exact_units
    from fragment_hits
    group by fragment_number, text_order, is_classmark
),

-- A classmark that is asked for comes before the records that cite it.
fragments_found as (
    select
        fragment_number, bit_or(clauses) as met_clauses,
        bit_count(bit_or(found_units))::integer + bit_count(bit_or(close_units)) + bit_count(bit_or(exact_units)) as closeness,
        max({
            'is_asked': is_asked, 'n_units': n_units, 'closeness': closeness, 'weight': weight, 'earliest': -text_order, 'number': text_number
        }) as best
    from (select *, is_classmark and has_digit and clauses = all_clauses as is_asked from fragment_texts)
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

by_merit as (
    select
        leader, members, -best.earliest as best_text, best.number as best_number,
        row_number() over (order by best.is_asked desc, closeness desc, best.n_units desc, weight desc, leader) as merit,
        count(*) over () as n_results
    from (select *, case when has_words then best.weight else 0 end as weight from grouped)
    qualify top is null or merit <= top or concat(first_asked, last_asked, sort) <> ''
),

-- A fragment may bear several texts, so the record that matched speaks first, after any correction.
-- Its date is the narrowest that agrees with that record's.
described as (
    select
        merit, any_value(leader) as leader, any_value(members) as members, any_value(best_text) as best_text, any_value(n_results) as n_results,
        nullif(arg_min(said.place, nearness), '') as place,
        coalesce(lower(genre_asked::varchar), arg_min(said.genre, nearness)) as genre,
        min(case when said.date_text is not null then {
            'is_sourced': said.precedence > 0, 'misfit': genizah_misfit(said.year_from, said.year_to, first_asked, last_asked),
            'is_apart': list_contains(said.other_times, best_number) is true, 'span': said.year_to - said.year_from, 'nearness': nearness,
            'year_from': said.year_from, 'year_to': said.year_to, 'text': said.date_text
        } end) as date
    from (
        select *, case when facts.text_number = best_number then 1 else 2 * facts.precedence end as nearness
        from by_merit
        left join genizah_all_facts() as facts on by_merit.leader = facts.fragment_number
    ) as said
    group by merit
),

-- Dates of one year are in the order of their days, if they give them as 1057-08-09.
ranked as (
    select
        leader, members, best_text, n_results,
        {
            'date_text': date.text, 'year_from': date.year_from, 'year_to': date.year_to, 'is_possible': date.misfit > 0 is true,
            'place': place, 'genre': genre
        } as facts,
        row_number() over (
            order by
                date.misfit > 0 is true,
                case lower(sort::varchar) when 'date' then genizah_middle(date.year_from, date.year_to) when 'classmark' then leader end nulls last,
                case lower(sort::varchar) when 'date' then regexp_extract(date.text, '\d{4}-\d\d\b(-\d\d)?') end,
                merit
        ) as rank
    from described
    qualify top is null or rank <= top
)

select
    member.rank, member.n_results + hits.n_unread as n_results, member.place, f.fragment_number, f.fragment_id, f.classmark, f.library,
    member.fragment_number = member.leader as is_leader, hits.unit, hits.text_order = member.best_text as is_best,
    hits.closeness, hits.text_order, hits.position, hits.n_words,
    coalesce(texts.kind, 'transcription') as kind, coalesce(texts.source, hits.page.source) as source,
    case when is_leader then coalesce(texts.text, hits.page.text) end as text,
    case when texts.kind = 'transcription' then texts.id else hits.page.id end as transcription_id,
    case when is_leader then coalesce(texts.machine_side, hits.page.side) end as machine_side, member.facts
from (select *, unnest(members, recursive := true) from ranked) as member
join fragment_hits as hits on member.fragment_number = hits.fragment_number
join genizah_all_classmarks() as f on member.fragment_number = f.fragment_number
left join genizah_all_texts() as texts on hits.text_number = texts.text_number;

-- One row per result, with the words around each unit that it has.
create or replace macro mart.main.genizah_results() as table
-- A unit is shown in the best text if it is there, and otherwise where it is closest. Of a result's
-- other fragments only the names are shown.
with shown as (
    select
        *,
        position + n_words - 1 as last_word,
        case when is_leader then (rank::hugeint << 64) + (text_order::hugeint << 32) end as start
    from (select *, [fragment_number, case when is_leader then unit else 0 end] as shown_for from ranked_hits)
    qualify shown_for is distinct from lag(shown_for) over (order by fragment_number, unit, is_best desc, closeness desc, text_order)
),

-- `start` lays the texts end to end, because a window with partitions takes milliseconds to set up.
spans as (
    select
        *,
        max(start + last_word) over (in_order rows between unbounded preceding and 1 preceding) - start as shown_to,
        case when shown_to >= 0 then shown_to::integer end as done,
        case when lead(start) over in_order = start then lead(position) over in_order end as next_hit,
        fold_pieces(text) as pieces
    from shown
    window in_order as (order by start, position, n_words, unit)
),

-- Seven words on either side, unless another hit stands among them.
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
    any_value(case when is_leader then fragment_id end) as fragment_id,
    any_value(case when is_leader then classmark end) as classmark,
    any_value(case when is_leader then library end) as library,
    any_value(case when is_best then source end) as source,
    any_value(case when is_best then kind end) as found_in,
    trim(regexp_replace(
        replace(string_agg(case when is_leader then excerpt end, '' order by not is_best, text_order, position, n_words, unit), '……', '…'),
        '\s+', ' ', 'g'
    )) as snippet,
    coalesce(list(fragment_id order by place) filter (not is_leader), []) as other_fragment_ids,
    n_results,
    any_value(case when is_best then transcription_id end) as transcription_id,
    count(machine_side) > 0 as is_machine,
    nullif(array_to_string(list_sort(list_distinct(list(machine_side))), ', '), '') as machine_side,
    unnest(any_value(facts))
from excerpts
group by rank, n_results
order by rank;
