-- Some sizes are too large for a leaf, and may be millimetres among centimetres. Correct them, or
-- write the unit in the cell, as in "182 mm".
-- Warns.
-- Says: On line {line}, {fragment_id} is read as {height_cm} x {width_cm} cm
select
    line,                              -- The line of the table.
    fragment_id,                       -- The fragment.
    round(height_cm, 1) as height_cm,  -- Its height as read.
    round(width_cm, 1) as width_cm     -- Its width as read.
from stg_table_images
where greatest(height_cm, width_cm) > 80 or (height_cm > 45 and width_cm > 45)
