-- Where libraries publish a fragment's photographs, through IIIF. One row per fragment and manifest.
with listed as (
    select fragment_id, manifest_url, viewer_url, source_name from raw_manifests
    union all
    select
        members.fragment_id,
        replace(records.viewer_url, '/view/', '/iiif/') as manifest_url,
        records.viewer_url,
        records.source as source_name
    from records
    join record_fragments as members on records.record_id = members.record_id
    where starts_with(records.viewer_url, 'https://cudl.lib.cam.ac.uk/view/') and not members.is_shared
)

select
    fragment_id,
    manifest_url,
    min(viewer_url) as viewer_url,  -- The library's page for the fragment.
    min(source_name) as source      -- The source that lists it.
from listed
group by fragment_id, manifest_url
order by fragment_id, manifest_url
