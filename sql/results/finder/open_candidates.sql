-- The newest run's suggestions, less those since joined or rejected, with what has been said of each.
-- It is `candidates` without the words, and so quicker. One row per fragment, scope and candidate.
-- View.
select
    c.run_id, c.fragment_id, c.candidate_id, c.scope, c.rank, c.overall_rank, c.pair,
    c.score::double as score,
    c.weight::double as weight,
    c.image_id, c.candidate_image_id, c.record_id, c.candidate_record_id,
    c.is_copied, c.is_thin, c.is_circumstantial, c.is_retold, c.repeats_passage,
    coalesce(said.is_suggested, false) as is_suggested,
    coalesce(said.is_linked, false) as is_linked,
    coalesce(said.is_disputed, false) as is_disputed,
    said.verdict,
    said.sentences,
    coalesce(said.relation, c.relation) as relation  -- sheet, codex or related: as a catalogue says, or else as the evidence shows.
from candidate_history as c
left join pair_statements as said on said.fragment_id = c.fragment_id and said.candidate_id = c.candidate_id
anti join known_partners as known on c.fragment_id = known.fragment_id and c.candidate_id = known.partner_id
anti join ruled_out_pairs as barred on c.fragment_id = barred.fragment_id and c.candidate_id = barred.candidate_id
where c.run_id = (select max(run_id) from candidate_history)
