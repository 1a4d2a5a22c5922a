-- What catalogues and scholars say of a pair, beyond that it joins. One row per pair, both ways round.
-- View.
with statements as (
    select fragment_id_1, fragment_id_2, kind, sentence, relation
    from links
    where source <> 'verdict' and (kind <> 'join' or relation is not null)
    union all
    select fragment_id_1, fragment_id_2, case when is_disputed then 'disputed' when verdict = 'join' then 'accepted' else verdict end, note, relation
    from verdicts
)

select
    case when turned then fragment_id_2 else fragment_id_1 end as fragment_id,   -- One fragment.
    case when turned then fragment_id_1 else fragment_id_2 end as candidate_id,  -- The other.
    bool_or(kind in ('not_join', 'denial')) as is_rejected,  -- Whether a scholar or a catalogue denies the join. The finder never suggests such a pair.
    bool_or(kind = 'uncertain') as is_suggested,             -- Whether a catalogue states an uncertain link between them.
    bool_or(kind in ('uncertain', 'scribe', 'mention')) as is_linked,  -- Whether it states that or a shared scribe, or one's record cites the other.
    bool_or(kind = 'disputed') as is_disputed,               -- Whether one scholar says join and another not_join.
    case when bool_or(kind in ('unsure', 'disputed')) then 'unsure' end as verdict,  -- unsure, if a scholar has said so or it is disputed.
    nullif(
        array_to_string(list_sort(list_distinct(list(sentence) filter (kind in ('uncertain', 'scribe', 'mention')))), '” “'), ''
    ) as sentences,  -- The catalogues' words for those links.
    case
        when bool_or(kind = 'not_join') then max(relation) filter (relation = 'related')
        when bool_or(kind = 'accepted') then arg_min(relation, standing) filter (relation <> 'related')
        else arg_min(relation, standing)
    end as relation  -- sheet, codex or related, if anyone says which. A verdict outranks a catalogue, and a sure statement a doubtful one.
from (
    -- Pieces of one sheet are also of one manuscript, so sheet is the more exact.
    -- It is text because DuckDB 1.0 cannot take the least by a struct.
    select *, concat(kind <> 'accepted', kind <> 'join', relation <> 'sheet', relation) as standing from statements
) as ranked
cross join (values (false), (true)) as ways (turned)
group by all
