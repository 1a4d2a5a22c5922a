-- Every classmark that a source names, and its place. One row per source, fragment and spelling.
create table raw_classmarks (
    source_name varchar,    -- The source.
    fragment_id varchar,    -- The normalised classmark, or a table's own id.
    classmark varchar,      -- The classmark as it should be shown, if not as its id.
    spelling varchar,       -- The normalised classmark.
    library varchar,        -- The library that holds it.
    collection varchar,     -- The series that it belongs to.
    folder varchar,         -- The folder or volume that holds it.
    shelf_position bigint,  -- Its number in that folder.
    sort_key varchar        -- Sorts classmarks in shelf order.
)
