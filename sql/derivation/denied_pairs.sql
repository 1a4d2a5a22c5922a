-- Pairs that are never used as joins, because someone says they are none. One row per pair.
-- A scholar's verdict of join overrules a cataloguer's denial, unless another scholar disputes it.
select fragment_id_1, fragment_id_2 from links where kind = 'denial'
union
select fragment_id_1, fragment_id_2 from verdicts where is_disputed
except
select fragment_id_1, fragment_id_2 from verdicts where verdict = 'join'
