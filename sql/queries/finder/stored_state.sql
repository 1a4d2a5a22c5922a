-- How far the stored candidates can answer a question. One row.
with run as (
    select run_id, (settings ->> 'top')::integer as top
    from latest_runs
    where kind = 'find' and not is_stale and exists (select 1 from finder_scopes)
),

lists as (
    select fragment_id, count(*) as n_rows
    from candidate_history
    where run_id = (select run_id from run) and scope = $scope and fragment_id in (select unnest($members::varchar[]))
    group by fragment_id
),

still_open as (
    select distinct candidate_id
    from open_candidates
    where scope = $scope and fragment_id in (select unnest($members::varchar[]))
        and not list_contains($members::varchar[], candidate_id) and not ($new and is_linked)
)

select
    (select top from run) as top,  -- How many were kept for each fragment; NULL if they are stale.
    -- How many can be shown. If every list was short of that, there are no more to be had.
    if(
        exists (select 1 from lists where n_rows = (select top from run)),
        (select count(*) from still_open),
        (select top from run)
    ) as n_left,
    (
        select count(*) from links
        where kind <> 'join' and list_has_any($members::varchar[], [fragment_id_1, fragment_id_2])
    ) + (
        select count(*) from verdicts where list_has_any($members::varchar[], [fragment_id_1, fragment_id_2])
    ) as n_said  -- The most that statements and verdicts could take from a list.
