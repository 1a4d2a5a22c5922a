-- The unbroken runs of text that each fragment holds, whoever says so, laid on one line through all works.
-- Two fragments hold one passage if their spans overlap. Runs that only share the verse in which
-- one ends and the other begins do not overlap. One row per fragment and run.
with stated as (
    select
        fragment_id, work, is_folio, first_place, last_place,
        coalesce(first_place > max(last_place) over earlier, true) as is_new_run
    from (select distinct fragment_id, work, is_folio, first_place, last_place from fragment_passages) as passages
    window earlier as (
        partition by fragment_id, work, is_folio order by first_place, last_place
        rows between unbounded preceding and 1 preceding
    )
),

numbered as (
    select *, count_if(is_new_run) over (partition by fragment_id, work, is_folio order by first_place, last_place) as run
    from stated
),

runs as (
    select fragment_id, work, is_folio, min(first_place) as first_place, max(last_place) as last_place
    from numbered
    group by fragment_id, work, is_folio, run
),

lined_up as (
    select
        runs.*,
        100000000 * dense_rank() over (order by cited_works.position nulls last, runs.work, runs.is_folio) as work_start,
        if(first_place = last_place, -1, 1) as inset
    from runs
    left join cited_works on runs.work = cited_works.work
)

select
    fragment_id, work, is_folio, first_place, last_place,
    work_start + 4 * first_place + inset as span_start,  -- Where it starts on that line. The numbers may change at each refresh.
    work_start + 4 * last_place - inset as span_end      -- Where it ends.
from lined_up
order by span_start, span_end, fragment_id
