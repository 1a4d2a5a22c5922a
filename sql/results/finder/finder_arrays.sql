-- The weights and the calibration that the newest run learnt, as the finder reads them. One row per field.
create table finder_arrays (
    path varchar,  -- The field.
    kind varchar,  -- Its type.
    content blob   -- Its value, as JSON, as an array's bytes or as Arrow.
)
