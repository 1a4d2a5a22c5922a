-- Where photographs are published. One row per source and manifest of a fragment.
create table raw_manifests (
    source_name varchar,   -- The source.
    file varchar,          -- The file, or the member of an archive.
    line bigint,           -- The line in that file, from 1.
    fragment_id varchar,   -- The fragment.
    manifest_url varchar,  -- The address of its IIIF manifest.
    viewer_url varchar     -- The library's page for the fragment.
)
