-- The versions of each work, in order of preference. One row per file and work.
with verses as (
    select source_name, file, work, count(*) as n_verses from raw_work_verses group by source_name, file, work
),

counted as (
    select
        versions.*, sources.position, verses.n_verses,
        case
            when versions.corpus = 'Babylonian Talmud' then 'folio'
            when versions.corpus is not null then 'verse'
            else max(versions.numbering) filter (versions.numbering <> 'none') over (partition by work)
        end as usual_numbering,
        count(*) over (partition by work) as n_versions
    from raw_works as versions
    join verses using (source_name, file, work)
    join raw_sources as sources using (source_name)
),

-- A version that is numbered in another way would give wrong passages, so it is a work apart.
named as (
    select
        *,
        numbering <> coalesce(usual_numbering, if(n_versions = 1, numbering, '')) as is_apart,
        if(is_apart, work || ' (' || file || ')', work) as name
    from counted
),

measured as (
    select *, n_verses >= 0.9 * max(n_verses) over (partition by name, is_own_edition) as is_whole from named
),

ranked as (
    select
        *,
        row_number() over (
            partition by name order by is_own_edition desc, is_whole desc, priority desc, n_verses desc, position, file
        ) as preference,
        count(*) filter (is_own_edition) over (partition by name) as n_own
    from measured
)

select
    source_name, file,
    name as work,      -- Its name, spelt as in record_passages if a catalogue can cite it.
    work as raw_work,  -- Its name in raw_works.
    if(is_apart, null, corpus) as corpus,  -- As in record_passages; for a translation, that of the original. NULL if no catalogue's passage is numbered like it.
    if(is_apart, null, book) as book,      -- As in record_passages, with the same exceptions.
    if(is_apart, null, translates) as translates,  -- For a Targum or Tafsir, the work that it renders verse by verse.
    version, licence, editor, url, numbering, is_own_edition,
    preference,        -- 1 for the version that is preferred.
    preference <= n_own + 1 as is_used  -- True for scholars' editions, and for the best of Sefaria's, which fills their gaps.
from ranked
