-- The measured images, for the thesis's tree, in a fixed order. One row per image.
select * from image_measurements order by fragment_id, image_id, rowid
