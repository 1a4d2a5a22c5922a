-- The library in which texts are identified. One row per work.
with counts as (
    select
        work, count(distinct chapter) as n_chapters, count(*) as n_verses,
        sum(length(regexp_replace(text, '[^א-תء-ي]+', '', 'g')))::bigint as n_letters
    from work_verses
    group by work
),

others as (
    select work, string_agg(version || coalesce(' (' || licence || ')', ''), '; ' order by preference) as completed_from
    from stg_work_versions
    semi join work_verses using (work, version)
    where is_used and preference > 1
    group by work
)

select
    work, corpus, book, translates, version, licence, editor, url, numbering, is_own_edition,
    completed_from,         -- The versions, with their licences, that supply verses which a scholar's edition lacks.
    n_chapters,             -- Its chapters or folios that have text.
    n_verses,               -- Its verses, paragraphs or sides that have text.
    n_letters,              -- Its Hebrew and Arabic letters.
    source_name as source,  -- Its source's name.
    file
from stg_work_versions
join counts using (work)
left join others using (work)
where preference = 1
order by work
