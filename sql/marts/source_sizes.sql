-- How much the sources gave, so that the next refresh can notice a cut-off file. One row per part.
with measured as (
    select
        unnest([
            'images', 'measured heights', 'measured widths', 'measured line counts',
            'measured line heights', 'measured line spacings', 'measured margins',
            'measured written sizes', 'measured completeness'
        ]) as part,
        unnest([
            count(*), count(height_in), count(width_in), count(n_lines),
            count(avg_line_height_in), count(avg_line_spac_in),
            count(left_mrgn_in) + count(right_mrgn_in) + count(top_mrgn_in) + count(bottom_mrgn_in),
            count(height_written_in) + count(width_written_in), count(completeness)
        ]) as n_rows
    from measured_images
    where derivation = 'corrected'
),

stated as (
    select 'members of joins' as part from stg_fgp_joins
    union all
    select if(source = 'pgp', 'links from PGP', 'links from the catalogue') as part
    from stg_catalogue_links
),

parts as (
    select part, n_rows from measured where n_rows > 0
    union all
    select part, count(*) as n_rows from stated group by part
    union all
    select 'values of ' || extras.name as part, count(cells.line) as n_rows
    from raw_extra_columns as extras
    left join raw_extra_values as cells on extras.name = cells.name
    group by extras.name
)

select
    part,   -- Images, one kind of measurement, an extra column, members of joins, or links.
    n_rows  -- How many could be used.
from parts
order by part
