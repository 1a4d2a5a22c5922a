-- What the finder needs to answer a new question without training. One row per field of the newest run's model.
create table finder_arrays (
    path varchar,  -- The field.
    kind varchar,  -- Its type.
    content blob   -- Its value, as JSON or as compressed Arrow.
)
