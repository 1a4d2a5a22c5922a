-- The one definition of the features that extra columns give. One row per pair and column.
select
    pairs.image_id_1,
    pairs.image_id_2,
    extra_columns.feature,
    -- A difference keeps the first 14 digits of the larger number, whatever the column's scale.
    -- Beyond them lies the noise of floating point. Past 22 places, round adds noise of its own,
    -- which the trip through text removes.
    coalesce(
        printf('%.14e', round(
            abs(a.number - b.number),
            greatest(0, 13 - floor(log10(greatest(abs(a.number), abs(b.number), 1e-290))))::integer
        ))::double,
        (a.label = b.label)::integer
    ) as value  -- NULL if either lacks it.
from pair_features as pairs
cross join extra_columns
left join image_extras as a on pairs.image_id_1 = a.image_id and extra_columns.name = a.name
left join image_extras as b on pairs.image_id_2 = b.image_id and extra_columns.name = b.name
union all
-- So that each feature has its column even when there are no pairs.
select null as image_id_1, null as image_id_2, feature, null as value from extra_columns
