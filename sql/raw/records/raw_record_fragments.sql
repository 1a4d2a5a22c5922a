-- The fragments that each record covers. One row per record and fragment.
create table raw_record_fragments (
    source_name varchar,  -- The source.
    record_key varchar,   -- The record, within its source.
    fragment_id varchar,  -- The fragment.
    classmark varchar     -- The classmark as it should be shown, if not as its id.
)
