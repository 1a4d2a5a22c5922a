-- What a record says of certain folios, where its items speak of different ones. One row per such
-- record and set of folios of which the same is said.
select
    source_name || ':' || record_key as record_id,  -- The record.
    item_number,
    record_id || if(item_number = 0, '', '#' || item_number) as item_id,  -- Its id in search_contents.
    fragment_ids,
    nullif(description, '') as description,  -- All that the record's description says of them.
    nullif(own_text, '') as own_text         -- The part of that which item 0 does not also have; for item 0, all of it.
from raw_record_items
order by record_id, item_number
