-- The newest run's suggestions, less those since joined or rejected, with what has been said of each.
-- It is `candidates` without the words, and so quicker. One row per fragment, scope and candidate.
-- View.
with statements as (
    select fragment_id_1, fragment_id_2, kind, sentence from links where source <> 'verdict' and kind <> 'join'
    union all
    select fragment_id_1, fragment_id_2, case when is_disputed then 'disputed' else verdict end, note
    from verdicts
    where verdict <> 'join'
),

-- One short list of everything but a join that has been said of any pair, both ways round.
said as (
    select
        case when turned then fragment_id_2 else fragment_id_1 end as fragment_id,
        case when turned then fragment_id_1 else fragment_id_2 end as candidate_id,
        bool_or(kind in ('not_join', 'denial')) as is_settled,
        bool_or(kind = 'uncertain') as is_suggested,
        bool_or(kind = 'scribe') as is_same_hand,
        bool_or(kind in ('unsure', 'disputed')) as is_unsure,
        bool_or(kind = 'disputed') as is_disputed,
        array_to_string(list_sort(list_distinct(list(sentence) filter (kind in ('uncertain', 'scribe')))), '” “') as sentences
    from statements
    cross join (values (false), (true)) as ways (turned)
    group by all
)

select
    c.run_id, c.fragment_id, c.candidate_id, c.scope, c.rank, c.overall_rank, c.pair,
    c.score::double as score,
    c.weight::double as weight,
    c.image_id, c.candidate_image_id, c.record_id, c.candidate_record_id,
    c.is_copied, c.is_thin, c.is_circumstantial, c.is_retold, c.repeats_passage,
    coalesce(said.is_suggested, false) as is_suggested,  -- Whether a catalogue states an uncertain link between them.
    coalesce(said.is_suggested or said.is_same_hand, false) as is_linked,  -- Whether it states that, or that they share a scribe.
    coalesce(said.is_disputed, false) as is_disputed,    -- Whether one scholar says join and another not_join.
    case when said.is_unsure then 'unsure' end as verdict,  -- unsure, if a scholar has said so or it is disputed.
    nullif(said.sentences, '') as sentences              -- The catalogues' words for those links.
from candidate_history as c
left join said on said.fragment_id = c.fragment_id and said.candidate_id = c.candidate_id
anti join known_partners as known on c.fragment_id = known.fragment_id and c.candidate_id = known.partner_id
where c.run_id = (select max(run_id) from candidate_history) and said.is_settled is not true
