-- Links that the catalogue or PGP states. One row per statement and cited fragment.
-- A bare list of associated manuscripts is an uncertain link, unless the record says more elsewhere.
with explained as (
    select distinct fragment_id, other_fragment_id
    from raw_catalogue_links
    where kind <> 'associated' and source <> 'pgp'
)

select distinct
    l.fragment_id,                                       -- The fragment whose record states the link.
    l.other_fragment_id,                                 -- The fragment cited, perhaps in another library.
    replace(l.kind, 'associated', 'uncertain') as kind,  -- join, uncertain, scribe or denial.
    l.source,                                            -- note, summary, msFrag or pgp.
    l.file,                                              -- The file, or the member of an archive.
    l.line,                                              -- The line in that file.
    l.sentence                                           -- The words that state the link.
from raw_catalogue_links as l
left join explained as e on e.fragment_id = l.fragment_id and e.other_fragment_id = l.other_fragment_id
where l.kind <> 'associated' or e.fragment_id is null
