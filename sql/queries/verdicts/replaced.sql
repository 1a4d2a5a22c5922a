-- The last words, kept in the temporary table last_words, that imported decisions overrule with
-- another verdict, relation or note. One row per pair and person.
with history as materialized (from resolved_history)

select
    earlier.verdict_id,
    earlier.person = genizah_person($who) as is_own,
    -- The decisions that may win only because their clock runs ahead.
    (
        select list(ahead.verdict_id)
        from history as ahead
        where (ahead.fragment_id_1, ahead.fragment_id_2, ahead.person) = (later.fragment_id_1, later.fragment_id_2, later.person)
            and ahead.decided_at > greatest($future::timestamptz, earlier.decided_at)
    ) as ahead,
    format(
        '{} + {}: {} said "{}" here at {}, and "{}"{} in the file at {}.',
        earlier.fragment_id_1,
        earlier.fragment_id_2,
        earlier.who,
        concat_ws(' as ', replace(earlier.verdict, '_', ' '), earlier.relation),
        strftime(earlier.decided_at, '%Y-%m-%d %H:%M%z'),
        concat_ws(' as ', replace(later.verdict, '_', ' '), later.relation),
        if(later.verdict = earlier.verdict and later.relation is not distinct from earlier.relation, ' with another note', ''),
        strftime(later.decided_at, '%Y-%m-%d %H:%M%z')
    ) as sentence
from last_words as earlier
join history as later using (fragment_id_1, fragment_id_2, person)
where later.is_latest and (later.verdict, later.relation, later.note) is distinct from (earlier.verdict, earlier.relation, earlier.note)
order by earlier.fragment_id_1, earlier.fragment_id_2, earlier.person
