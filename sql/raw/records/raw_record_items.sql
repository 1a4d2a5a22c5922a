-- The descriptions that speak of folios one by one, shared out. One row per record and set of folios.
create table raw_record_items (
    source_name varchar,      -- The source.
    record_key varchar,       -- The record, within its source.
    item_number integer,      -- 0 for what is said of all its folios; then 1, 2 and so on for the sets.
    fragment_ids varchar[],   -- The folios. Apart from item 0, no two items of a record share one.
    description varchar,      -- All that the record's description says of them.
    own_text varchar          -- The part of that which item 0 does not also have; for item 0, all of it.
)
