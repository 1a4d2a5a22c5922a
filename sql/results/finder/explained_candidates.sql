-- `open_candidates`, with what `candidates` looks up for each. One row per fragment, scope and candidate.
-- View.
with joined as (
    select distinct fragment_id from joins
),

-- Grouped by every column, so that a filter on any of them picks the pairs before they are worded.
worded as (
    select
        c.*,
        string_agg(e.words, '; ' order by e.contribution desc, e.family) filter (e.contribution > 0) as supporting,
        string_agg(e.words, '; ' order by e.contribution, e.family) filter (e.contribution < 0) as opposing
    from open_candidates as c
    left join finder_evidence as e on c.pair = e.pair
    group by all
)

select
    c.run_id, c.fragment_id, c.candidate_id, c.scope, c.rank, c.overall_rank, c.pair, c.score, c.weight,
    c.image_id, c.candidate_image_id, c.is_copied, c.is_thin, c.is_circumstantial, c.is_retold, c.repeats_passage,
    c.is_suggested, c.is_linked, c.is_disputed, c.verdict, c.sentences, c.relation,
    c.supporting,  -- The words of the families that count for the pair, weightiest first.
    c.opposing,    -- Those of the families that count against it.
    a.fragment_id is not null and b.fragment_id is not null as merges_groups,  -- Whether each is in a known join, so that this would unite two.
    r.description as record_description,            -- That of the fragment's record that matches best, unless it is its first.
    s.description as candidate_record_description,  -- That of the candidate's, likewise.
    r.url as record_url,                            -- The page of the first of those records.
    s.url as candidate_record_url                   -- The page of the second.
from worded as c
left join joined as a on a.fragment_id = c.fragment_id
left join joined as b on b.fragment_id = c.candidate_id
left join records as r on r.record_id = c.record_id
left join records as s on s.record_id = c.candidate_record_id
