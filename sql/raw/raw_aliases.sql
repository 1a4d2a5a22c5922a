-- Other names of fragments. One row per name and fragment.
create table raw_aliases (
    alias varchar,       -- The other name, as a normalised classmark.
    fragment_id varchar  -- The fragment that it means.
)
