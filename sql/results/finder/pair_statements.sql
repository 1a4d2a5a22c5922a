-- What catalogues and scholars say of a pair, other than that it joins. One row per pair, both ways round.
-- View.
with statements as (
    select fragment_id_1, fragment_id_2, kind, sentence from links where source <> 'verdict' and kind <> 'join'
    union all
    select fragment_id_1, fragment_id_2, case when is_disputed then 'disputed' else verdict end, note
    from verdicts
    where verdict <> 'join'
)

select
    case when turned then fragment_id_2 else fragment_id_1 end as fragment_id,   -- One fragment.
    case when turned then fragment_id_1 else fragment_id_2 end as candidate_id,  -- The other.
    bool_or(kind in ('not_join', 'denial')) as is_rejected,  -- Whether a scholar or a catalogue denies the join. The finder never suggests such a pair.
    bool_or(kind = 'uncertain') as is_suggested,             -- Whether a catalogue states an uncertain link between them.
    bool_or(kind in ('uncertain', 'scribe')) as is_linked,   -- Whether it states that, or that they share a scribe.
    bool_or(kind = 'disputed') as is_disputed,               -- Whether one scholar says join and another not_join.
    case when bool_or(kind in ('unsure', 'disputed')) then 'unsure' end as verdict,  -- unsure, if a scholar has said so or it is disputed.
    nullif(
        array_to_string(list_sort(list_distinct(list(sentence) filter (kind in ('uncertain', 'scribe')))), '” “'), ''
    ) as sentences  -- The catalogues' words for those links.
from statements
cross join (values (false), (true)) as ways (turned)
group by all
