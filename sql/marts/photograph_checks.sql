-- What we measured in a photograph, beside what a record of that fragment alone says. One row per
-- photograph and measure.
with counted as (
    select members.fragment_id, r.record_id, r.n_lines, r.n_lines_recto, r.n_lines_verso, r.n_lines_min, r.n_lines_max
    from record_fragments as members
    join records as r on members.record_id = r.record_id
    where not members.is_shared and r.n_lines is not null
    qualify row_number() over (partition by members.fragment_id order by members.precedence) = 1
),

-- A count that names no side is of the fuller one. Of a range, the nearest count is taken.
lines as (
    select
        p.photograph_id,
        counted.record_id,
        coalesce(p.n_lines, 0) as measured,
        coalesce(
            case p.side when 'recto' then counted.n_lines_recto when 'verso' then counted.n_lines_verso end,
            case when row_number() over (partition by p.fragment_id order by measured desc, p.photograph_id) = 1
                then least(greatest(measured, coalesce(counted.n_lines_min, counted.n_lines)), coalesce(counted.n_lines_max, counted.n_lines))
            end
        ) as stated
    from photographs as p
    join counted on p.fragment_id = counted.fragment_id
    where p.problem is null and not p.is_shared and not p.is_copy
),

checks as (
    select photograph_id, record_id, 'lines' as measure, measured, stated, abs(measured - stated) <= greatest(1, stated / 10) as agrees
    from lines
    where stated is not null
    union all
    select photograph_id, record_id, 'proportions' as measure, proportions, stated_proportions, misfit <= 0.1 as agrees
    from photograph_fits
    union all
    select
        fits.photograph_id, fits.record_id, 'dpi' as measure, p.file_dpi,
        fits.pixels_per_cm * cm_per_inch() as implied_dpi, abs(p.file_dpi / implied_dpi - 1) <= 0.1 as agrees
    from photograph_fits as fits
    join photographs as p on fits.photograph_id = p.photograph_id
    where p.file_dpi is not null
)

select
    p.photograph_id,
    p.fragment_id,
    checks.record_id,  -- The record.
    checks.measure,    -- lines; proportions, as height over width; or dpi, the file's against what the stated size implies.
    checks.measured,   -- The photograph's value.
    checks.stated,     -- The record's value.
    checks.agrees      -- Whether they are within a tenth, or one line.
from checks
join photographs as p on checks.photograph_id = p.photograph_id
where not p.is_copy
order by p.fragment_id, p.photograph_id, checks.measure
