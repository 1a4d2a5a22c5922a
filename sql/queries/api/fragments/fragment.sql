-- A fragment as its sources together describe it, with its other names. One row.
select
    * replace (
        -- A record may hold any text as an address, and only the web's is fit for a link.
        if(regexp_matches(viewer_url, '^https?://'), viewer_url, null) as viewer_url,
        if(regexp_matches(image_url, '^https?://'), image_url, null) as image_url
    ),
    (
        select string_agg(alias, '; ' order by alias)
        from aliases
        where aliases.fragment_id = $fragment_id and kind <> 'classmark'
    ) as other_names,
    exists (from manifests where fragment_id = $fragment_id) as has_manifest,
    exists (from photographs where fragment_id = $fragment_id) as has_photographs
from fragments
where fragment_id = $fragment_id
