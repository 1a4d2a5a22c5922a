-- What one source says of one text. A fragment may have several records, and a record may cover
-- several fragments: see record_fragments. One row per record.
with covered as (
    select record_id, count(*)::integer as n_fragments from record_fragments group by record_id
)

select
    r.record_id,
    r.source_name as source,  -- Its source's name.
    covered.n_fragments,      -- How many fragments it covers.
    r.* exclude (record_id, source_name)
from stg_records as r
join covered on r.record_id = covered.record_id
order by r.record_id
