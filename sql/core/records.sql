-- What one source says of one text. A fragment may have several records, and a record may cover
-- several fragments: see record_fragments. One row per record.
with covered as (
    select record_id, count(*)::integer as n_fragments from record_fragments group by record_id
)

select
    stg_records.record_id,
    stg_records.source_name as source,  -- Its source's name.
    covered.n_fragments,      -- How many fragments it covers.
    stg_records.* exclude (record_id, source_name)
from stg_records
join covered on stg_records.record_id = covered.record_id
order by stg_records.record_id
