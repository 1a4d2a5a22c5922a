-- Where a fragment can be seen. One row per address.
with addresses as (
    select 'viewer' as kind, viewer_url as url from fragments where fragment_id = $fragment_id
    union
    select 'photograph' as kind, image_url as url from fragments where fragment_id = $fragment_id
    union
    select unnest(['viewer', 'IIIF manifest']) as kind, unnest([viewer_url, manifest_url]) as url
    from manifests
    where fragment_id = $fragment_id
)

-- A record may hold any text as an address, and only the web's is fit for a link.
select kind, url from addresses where regexp_matches(url, '^https?://') order by kind desc, url
