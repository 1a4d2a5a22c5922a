-- The links that records state, between the fragments that they mean. One row per statement and cited fragment.
-- Not published.
with named as (
    select fragment_id as name from raw_links
    union
    select other_fragment_id as name from raw_links
),

cited as (
    select name from named
    except
    select fragment_id as name from described_fragments
),

guesses as (
    -- A folio of one of Halper's numbers, which are catalogued whole.
    select name, regexp_extract(name, '^(Halper \d+)\.\d+$', 1) as fragment_id from cited
    union all
    select name, fragment_id from cited join stg_aliases on cited.name = stg_aliases.alias
    union all
    -- T-S 12.34 is in the 12-inch glass. Another number there means that the series was left out.
    select name, 'T-S ' || unnest(['AS ', 'NS ', 'Ar.']) || name[5:] as fragment_id
    from cited
    where regexp_matches(name, '^T-S \d+\.') and not regexp_matches(name, '^T-S (6|8|10|12|13|16|18|20|24|28|32)\.')
),

meanings as (
    select name, min(fragment_id) as fragment_id
    from guesses
    semi join described_fragments using (fragment_id)
    group by name
    having count(distinct fragment_id) = 1
),

-- A record may itself bear the name of a whole volume, whose leaves are of many manuscripts.
folders as (
    select distinct name as folder
    from named
    join stg_classmarks as shelved on named.name = shelved.folder and named.name <> shelved.fragment_id
    semi join described_fragments on shelved.fragment_id = described_fragments.fragment_id
),

-- A bag holds pieces of many manuscripts, and as a member of a join it would chain them together.
bags as (
    select members.fragment_id
    from records
    join record_fragments as members on records.record_id = members.record_id
    where regexp_matches(records.description, '^(\S+ ){0,2}minute fragments', 'i')
),

-- A mention may name several fragments: by a PGPID, or by a classmark that is catalogued only in pieces.
wholes as (
    select 'PGPID ' || members.record_key as name, members.fragment_id
    from raw_record_fragments as members
    join raw_sources as sources on members.source_name = sources.source_name
    where sources.kind = 'pgp'
    union all
    select cited.name, pieces.fragment_id
    from cited
    join described_fragments as pieces on cited.name = regexp_replace(pieces.fragment_id, '([a-z]|\.\d+)$', '')
    anti join folders on cited.name = folders.folder
),

resolved as (
    select
        l.* exclude (fragment_id, other_fragment_id),
        coalesce(a.fragment_id, l.fragment_id) as fragment_id,
        coalesce(b.fragment_id, wholes.fragment_id, l.other_fragment_id) as other_fragment_id
    from raw_links as l
    left join meanings as a on l.fragment_id = a.name
    left join meanings as b on l.other_fragment_id = b.name
    left join wholes on l.other_fragment_id = wholes.name and l.kind = 'mention'
),

stated as (
    select * from resolved
    where kind <> 'mention'
    -- A bare list of associated manuscripts adds nothing to what its record says elsewhere.
    qualify kind <> 'associated' or bool_and(kind = 'associated') over (partition by source_name, fragment_id, other_fragment_id)
),

-- A mention makes no new fragment, and is left out where its sentence says more or one record covers both.
mentions as (
    select m.* replace (max(m.relation) as relation)
    from resolved as m
    semi join described_fragments as cited on m.other_fragment_id = cited.fragment_id
    anti join stated using (source_name, line, sentence, fragment_id, other_fragment_id)
    anti join folders on m.other_fragment_id = folders.folder
    anti join folders as own on m.fragment_id = own.folder
    where m.kind = 'mention' and not exists (
        from record_fragments as a
        join record_fragments as b on a.record_id = b.record_id
        where a.fragment_id = m.fragment_id and b.fragment_id = m.other_fragment_id
    )
    group by all
)

select distinct
    r.fragment_id,        -- The fragment whose record states the link.
    r.other_fragment_id,  -- The fragment cited.
    case
        when r.kind = 'associated' then 'uncertain'
        when r.kind = 'join' and (r.fragment_id in (from bags) or r.other_fragment_id in (from bags)) then 'uncertain'
        else r.kind
    end as kind,          -- join, uncertain, scribe, denial or mention.
    coalesce(b.folder, a.folder) as folder,  -- Set if it cites a whole folder, and so links nothing.
    r.source, r.source_name, r.file, r.line, r.sentence, r.relation
from (from stated union all by name from mentions) as r
left join folders as a on r.fragment_id = a.folder
left join folders as b on r.other_fragment_id = b.folder
where r.fragment_id <> r.other_fragment_id
