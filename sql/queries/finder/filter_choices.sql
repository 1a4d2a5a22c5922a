-- What the finder's filters may be given. One row.
select
    ['sheet', 'codex', 'related'] as relation,
    (select coalesce(list(genre order by genre), []) from genres) as genre,
    (select coalesce(list(distinct library order by library), []) from fragments where library is not null) as library
