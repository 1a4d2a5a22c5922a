-- The gallery: each fragment as each of its records and images shows it. One row per entry.
-- Every fragment has an entry of its own, though it may be empty, and one for each shared record.
-- Notes are left out whole, since that is where cataloguers state joins.
-- So is a date that another source corrects.
-- What is said of the object, as opposed to a text on it, is lent among a fragment's own records.
-- A scholar's correction outranks every record and image of its fragment.
-- $ids names the fragments to read, or is NULL for all. digests.sql must cover every table that this reads.
with wanted as (
    select fragment_id, library, collection, folder, shelf_position, sort_key
    from fragments
    where $ids::varchar[] is null or fragment_id in (select unnest($ids::varchar[]))
),

covering as (
    select
        members.fragment_id,
        members.is_shared,
        members.precedence,
        r.* replace (
            if(overruled.record_id is null, r.year_from, null) as year_from,
            if(overruled.record_id is null, r.year_to, null) as year_to
        ),
        genres.is_document,
        -- A library's record of many leaves is a part of a volume. Any other shared record is a join.
        members.is_shared and sources.kind = 'tei' as is_part,
        coalesce(r.description, r.subject) is not null as has_text
    from record_fragments as members
    semi join wanted on members.fragment_id = wanted.fragment_id
    join records as r on members.record_id = r.record_id
    left join sources on r.source = sources.name
    left join genres on r.genre = genres.genre
    left join overruled_dates as overruled
        on members.fragment_id = overruled.fragment_id and members.record_id = overruled.record_id
),

kept as (
    select * from covering where $sources::varchar[] is null or list_contains($sources::varchar[], source)
),

objects as (
    select
        fragment_id,
        if(is_shared, record_id, '') as shared_id,
        list(distinct source) as sources,
        arg_min(columns(
            '^(height_cm|width_cm|leaf_width_cm|n_lines.*|n_columns|n_leaves|is_bifolio|material|is_torn|condition|layout_text|extent_text)$'
        ), precedence)
    from kept
    group by all
),

texts as (
    select
        fragment_id, record_id, precedence, is_shared, is_part, description,
        if(subject is null, null, title) as title, subject, language, main_language,
        tags, date_text, year_from, year_to, genre, is_document,
        row_number() over (partition by fragment_id, is_shared order by not has_text, precedence) as number
    from kept
    qualify is_shared or has_text or number = 1
    union all by name
    select fragment_id, false as is_shared, 1 as number
    from wanted
    anti join (from kept where not is_shared) using (fragment_id)
),

-- A photograph is the fragment's own, whatever its records. A blank side would dodge every mismatch.
pictures as (
    select images.*, row_number() over (partition by images.fragment_id order by image_id, images.rowid) as number
    from image_measurements as images
    semi join wanted on images.fragment_id = wanted.fragment_id
    left join photographs as p on images.image_id = p.photograph_id
    where case
        when p.source is not null
            then images.in_pairs and ($sources::varchar[] is null or list_contains($sources::varchar[], p.source))
        else images.fragment_id in (select fragment_id from kept where not is_shared)
            or images.fragment_id not in (select fragment_id from record_fragments) and (
                $sources::varchar[] is null
                or exists (from sources where kind = 'fgp' and list_contains($sources::varchar[], name))
            )
    end
),

-- The edges of one side speak for all of a fragment's entries, as they would be seen on its recto.
edges as (
    select
        p.fragment_id, p.top_edge, p.bottom_edge,
        if(p.side = 'verso', p.left_edge, p.right_edge) as right_edge,
        if(p.side = 'verso', p.right_edge, p.left_edge) as left_edge
    from photographs as p
    semi join pictures on p.photograph_id = pictures.image_id
    where p.doubt is null
    qualify row_number() over (partition by p.fragment_id order by p.side = 'verso', p.n_lines desc, p.photograph_id) = 1
),

-- A side that runs across several fragments gives their join away.
identified as (
    select
        found.fragment_id,
        list_sort(list(distinct {
            'work': coalesce(works.translates, works.work), 'corpus': works.corpus,
            'first_place': first_chapter * 1000 + first_verse, 'last_place': last_chapter * 1000 + last_verse
        })) as passages
    from identifications as found
    join works on found.work = works.work
    where not found.is_quotation and found.fragment_id is not null
        and ($sources::varchar[] is null or list_contains($sources::varchar[], found.source))
    group by found.fragment_id
),

named as (
    select record_id, list_sort(list({
        'role': role, 'name': name, 'name_key': name_key, 'usual_key': usual_key, 'is_doubted': is_doubted
    })) as names
    from record_names
    semi join kept using (record_id)
    group by record_id
),

-- These have no keys yet.
renamed as (
    select fragment_id, list_distinct(list(role)) as roles, list_sort(list({
        'role': role, 'name': trim(name), 'name_key': null::varchar, 'usual_key': null::varchar, 'is_doubted': contains(name, '?')
    }) filter (name <> '')) as names
    from (select fragment_id, role, unnest(string_split(names, ';')) as name from corrected_names) as listed
    where $sources::varchar[] is null
    group by fragment_id
),

parts as (
    select fragment_id, min(record_id) as part_id from kept where is_part group by fragment_id
)

select
    t.* exclude (number, is_part) replace (
        coalesce(c.description, t.description) as description, coalesce(c.title, t.title) as title,
        coalesce(c.subject, t.subject) as subject, coalesce(c.language, t.language) as language,
        coalesce(c.main_language, t.main_language) as main_language, coalesce(c.tags, t.tags) as tags,
        coalesce(c.genre, t.genre) as genre, coalesce(c.is_document, t.is_document) as is_document,
        coalesce(c.date_text, t.date_text) as date_text,
        if(c.date_text is null, t.year_from, c.year_from) as year_from,
        if(c.date_text is null, t.year_to, c.year_to) as year_to
    ),
    coalesce(t.is_part, false) as is_part,
    parts.part_id,
    o.sources,
    list_concat(list_filter(named.names, lambda said: list_contains(renamed.roles, said.role) is not true), renamed.names) as names,
    identified.passages as identified,
    i.image_id,
    f.library, f.collection, f.folder, f.shelf_position, f.sort_key,
    coalesce(c.height_cm, if(i.image_id is null, o.height_cm, i.height_cm)) as height_cm,
    coalesce(c.width_cm, if(i.image_id is null, o.width_cm, i.width_cm)) as width_cm,
    coalesce(c.leaf_width_cm, if(i.image_id is null, o.leaf_width_cm, i.leaf_width_cm)) as leaf_width_cm,
    coalesce(c.n_lines, i.n_lines, o.n_lines) as n_lines,
    coalesce(c.is_bifolio, i.is_bifolio, o.is_bifolio) as is_bifolio,
    if(c.n_lines is null, o.n_lines_recto, null) as n_lines_recto, if(c.n_lines is null, o.n_lines_verso, null) as n_lines_verso,
    if(c.n_lines is null, o.n_lines_min, null) as n_lines_min, if(c.n_lines is null, o.n_lines_max, null) as n_lines_max,
    coalesce(c.n_columns, o.n_columns) as n_columns, o.n_leaves,
    coalesce(c.material, o.material) as material, o.is_torn, o.condition,
    if(coalesce(c.n_lines, c.n_columns) is null, o.layout_text, c.layout_text) as layout_text, o.extent_text,
    coalesce(c.line_height_cm, i.line_height_cm) * 10 as line_height_mm,
    coalesce(c.line_spacing_cm, i.line_spacing_cm) * 10 as line_spacing_mm,
    coalesce(c.top_margin_cm, i.top_margin_cm) as top_margin_cm,
    coalesce(c.bottom_margin_cm, i.bottom_margin_cm) as bottom_margin_cm,
    -- Left and right change places between recto and verso.
    least(coalesce(c.left_margin_cm, i.left_margin_cm), coalesce(c.right_margin_cm, i.right_margin_cm)) as narrower_margin_cm,
    greatest(coalesce(c.left_margin_cm, i.left_margin_cm), coalesce(c.right_margin_cm, i.right_margin_cm)) as wider_margin_cm,
    coalesce(c.written_width_cm, i.written_width_cm) as written_width_cm,
    coalesce(c.written_height_cm, i.written_height_cm) as written_height_cm,
    coalesce(c.completeness, i.completeness) as completeness,
    edges.top_edge, edges.right_edge, edges.bottom_edge, edges.left_edge,
    coalesce(c.quality, i.quality) as quality
from texts as t
join wanted as f on t.fragment_id = f.fragment_id
left join (from corrected_values left join genres using (genre) where $sources::varchar[] is null) as c on t.fragment_id = c.fragment_id
left join objects as o on t.fragment_id = o.fragment_id and o.shared_id = if(t.is_shared, t.record_id, '')
left join named on t.record_id = named.record_id
left join renamed on t.fragment_id = renamed.fragment_id
left join parts on t.fragment_id = parts.fragment_id
left join identified on t.fragment_id = identified.fragment_id and not t.is_shared
left join pictures as i on t.fragment_id = i.fragment_id and not t.is_shared
left join edges on t.fragment_id = edges.fragment_id and not t.is_shared
where t.number = 1 or coalesce(i.number, 1) = 1
order by md5(t.fragment_id), t.is_shared, t.number, i.number
