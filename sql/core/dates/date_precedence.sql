-- The order in which a fragment's records count for its date. It is that of their precedence, but a
-- public source's date gives way where the evidence is against it. One row per record and fragment.
-- Not published.
with claims as (
    select
        members.fragment_id, members.record_id, members.precedence, r.source, sources.kind, sources.is_own,
        coalesce(r.year_from, r.year_to) is not null as is_dated,
        coalesce(r.year_from, 0) as low,
        coalesce(r.year_to, 9999) as high,
        coalesce(checked.is_doubted, false) as is_doubted,
        checked.words is not null and coalesce(checked.other_from, checked.other_to) is null as is_from_prose
    from record_fragments as members
    join records as r on members.record_id = r.record_id
    join raw_sources as sources on r.source = sources.source_name
    left join checked_dates as checked on members.record_id = checked.record_id
),

-- What another source says against a date.
against as (
    select
        own.fragment_id,
        own.record_id,
        other.source,
        other.is_dated,
        own.low > other.high or other.low > own.high as contradicts,
        -- PGP's editors start from the libraries' dates, and correct them. A century is only a guess.
        not other.is_doubted and other.high - other.low < 99
            and (own.is_doubted or other.kind = 'pgp' and not other.is_from_prose) as is_better,
        own.is_doubted or abs(own.low - other.low) <= 1 as is_of_one_text
    from claims as own
    join claims as other on own.fragment_id = other.fragment_id and own.source <> other.source
    where own.is_dated and not own.is_own
),

-- A record with no date may be of the very text that the library dates, such as a letter on the verso.
overruled as (
    select distinct fragment_id, record_id
    from against
    group by fragment_id, record_id, source
    having bool_and(contradicts) filter (is_dated)
        and bool_or(is_better)
        and (bool_or(is_better and is_of_one_text) or 2 * count(*) filter (is_dated) > count(*))
)

select
    claims.fragment_id,
    claims.record_id,
    overruled.record_id is not null as is_overruled,  -- Whether another source corrects its date.
    row_number() over (
        partition by claims.fragment_id
        order by not claims.is_dated, overruled.record_id is not null,
            claims.is_from_prose and not claims.is_own, claims.precedence
    ) as precedence  -- 1 for the record whose date counts.
from claims
left join overruled on claims.fragment_id = overruled.fragment_id and claims.record_id = overruled.record_id
