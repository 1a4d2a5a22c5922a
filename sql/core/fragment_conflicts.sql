-- Where sources disagree on a fragment, or a record with itself on its date. Sizes must differ by over
-- a millimetre, and dates and languages must not overlap. One row per fragment, field and value that was overruled.
with claims as (
    select
        members.fragment_id, members.precedence, r.source, r.record_id, r.material, r.language,
        r.main_language, r.year_from, r.year_to, dated.precedence as by_date, false as is_second_date,
        -- A shared record measures the whole, and not this piece of it.
        if(members.is_shared, null, r.height_cm) as height_cm,
        if(members.is_shared, null, r.width_cm) as width_cm,
        if(members.is_shared, null, r.n_lines) as n_lines,
        r.n_columns
    from record_fragments as members
    join records as r on members.record_id = r.record_id
    join date_precedence as dated on members.fragment_id = dated.fragment_id and members.record_id = dated.record_id
    union all by name
    select
        members.fragment_id, members.precedence, r.source, r.record_id,
        checked.other_from as year_from, checked.other_to as year_to, true as is_second_date
    from checked_dates as checked
    join record_fragments as members on checked.record_id = members.record_id
    join records as r on checked.record_id = r.record_id
    where coalesce(checked.other_from, checked.other_to) is not null
    union all by name
    select fragment_id, 0 as precedence, source, height_cm, width_cm, n_lines
    from image_sizes
    semi join record_fragments using (fragment_id)
),

several as (
    select * from claims
    qualify count(distinct source) over (partition by fragment_id) > 1 or bool_or(is_second_date) over (partition by fragment_id)
),

-- Each value as a range of numbers or as words, so that one rule compares them all.
spans as (
    select
        fragment_id, precedence, by_date, is_second_date, source, record_id,
        unnest([
            {'field': 'height_cm', 'value': height_cm::varchar, 'low': height_cm, 'high': height_cm + 0.101, 'word': null},
            {'field': 'width_cm', 'value': width_cm::varchar, 'low': width_cm, 'high': width_cm + 0.101, 'word': null},
            {'field': 'n_lines', 'value': n_lines::varchar, 'low': n_lines, 'high': n_lines, 'word': null},
            {'field': 'n_columns', 'value': n_columns::varchar, 'low': n_columns, 'high': n_columns, 'word': null},
            {'field': 'date', 'value': if(year_from = year_to, year_from::varchar, nullif(concat(year_from, '-', year_to), '-')), 'low': year_from, 'high': year_to, 'word': null},
            {'field': 'material', 'value': material, 'low': null, 'high': null, 'word': material},
            {'field': 'language', 'value': language, 'low': null, 'high': null, 'word': main_language}
        ]) as claim
    from several
),

given as (
    select
        *,
        row_number() over (
            partition by fragment_id, claim.field order by if(claim.field = 'date', by_date, precedence) nulls last
        ) = 1 as is_used
    from spans
    where claim.value is not null
)

select
    used.fragment_id,                    -- The fragment.
    used.claim.field as field,           -- What they disagree on.
    used.claim.value as value,           -- The value that counts.
    used.source,                         -- The source of that.
    other.claim.value as other_value,    -- The value that was overruled.
    other.source as other_source,        -- Its source, which is the same if a record contradicts itself.
    other.record_id as other_record_id   -- Its record.
from given as used
join given as other
    on used.fragment_id = other.fragment_id and used.claim.field = other.claim.field
    and if(other.is_second_date, used.record_id = other.record_id, used.source <> other.source)
where used.is_used and (
    used.claim.low > other.claim.high
    or other.claim.low > used.claim.high
    or not (
        contains(lower(used.claim.value), lower(other.claim.word))
        or contains(lower(other.claim.value), lower(used.claim.word))
    )
)
order by used.fragment_id, field, other.precedence, other_value
