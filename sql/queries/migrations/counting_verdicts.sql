-- The verdicts that count, by the rules of whichever format the mart has. One row per pair.
select
    fragment_id_1,
    fragment_id_2,
    -- Format 1 has no column is_disputed, so the row is read as JSON.
    if(to_json(verdicts) ->> 'is_disputed' = 'true', 'disputed', verdict) as verdict,
    who
from verdicts
semi join fragments as a on fragment_id_1 = a.fragment_id
semi join fragments as b on fragment_id_2 = b.fragment_id
