-- The handwriting in the photographs of the chosen sources. One row per signature.
select signatures.fragment_id, signatures.signature
from signatures
semi join (
    from photographs where $sources::varchar[] is null or list_contains($sources::varchar[], source)
) using (photograph_id)
order by signatures.photograph_id
