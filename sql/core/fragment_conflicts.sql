-- Where sources disagree on a fragment. Sizes must differ by over a millimetre, and dates and
-- languages must not overlap. One row per fragment, field and record that was overruled.
with claims as (
    select
        members.fragment_id, members.precedence, r.source, r.record_id, r.material, r.language,
        r.main_language, r.year_from, r.year_to,
        -- A shared record measures the whole, and not this piece of it.
        if(members.is_shared, null, r.height_cm) as height_cm,
        if(members.is_shared, null, r.width_cm) as width_cm,
        if(members.is_shared, null, r.n_lines) as n_lines,
        r.n_columns
    from record_fragments as members
    join records as r on members.record_id = r.record_id
    union all by name
    select fragment_id, 0 as precedence, source, height_cm, width_cm, n_lines
    from image_sizes
    semi join record_fragments using (fragment_id)
),

several as (
    select * from claims qualify count(distinct source) over (partition by fragment_id) > 1
),

-- Each value as a range of numbers or as words, so that one rule compares them all.
spans as (
    select
        fragment_id, precedence, source, record_id,
        unnest([
            {'field': 'height_cm', 'value': height_cm::varchar, 'low': height_cm, 'high': height_cm + 0.101, 'word': null},
            {'field': 'width_cm', 'value': width_cm::varchar, 'low': width_cm, 'high': width_cm + 0.101, 'word': null},
            {'field': 'n_lines', 'value': n_lines::varchar, 'low': n_lines, 'high': n_lines, 'word': null},
            {'field': 'n_columns', 'value': n_columns::varchar, 'low': n_columns, 'high': n_columns, 'word': null},
            {'field': 'date', 'value': nullif(concat_ws('-', year_from, nullif(year_to, year_from)), ''), 'low': year_from, 'high': year_to, 'word': null},
            {'field': 'material', 'value': material, 'low': null, 'high': null, 'word': material},
            {'field': 'language', 'value': language, 'low': null, 'high': null, 'word': main_language}
        ]) as claim
    from several
),

given as (
    select *, row_number() over (partition by fragment_id, claim.field order by precedence) = 1 as is_used
    from spans
    where claim.value is not null
)

select
    used.fragment_id,                    -- The fragment.
    used.claim.field as field,           -- What they disagree on.
    used.claim.value as value,           -- The value that counts.
    used.source,                         -- The source of that.
    other.claim.value as other_value,    -- The value that was overruled.
    other.source as other_source,        -- Its source.
    other.record_id as other_record_id   -- Its record.
from given as used
join given as other
    on used.fragment_id = other.fragment_id and used.claim.field = other.claim.field and used.source <> other.source
where used.is_used and (
    used.claim.low > other.claim.high
    or other.claim.low > used.claim.high
    or not (
        contains(lower(used.claim.value), lower(other.claim.word))
        or contains(lower(other.claim.value), lower(used.claim.word))
    )
)
order by used.fragment_id, field, other.precedence
