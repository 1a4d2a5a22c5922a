-- The words and the shelf mark of each image's fragment. One row per image, in the order of images.sql.
-- Notes are left out whole, since that is where cataloguers state joins.
select
    f.fragment_id,
    f.collection,
    f.folder,
    f.shelf_position,
    f.sort_key,
    coalesce(f.description, '') as description,
    if(f.subject is null, '', f.title) as title,
    concat_ws(';', f.authors, f.scribes, f.people, f.place) as people,
    coalesce(f.language, '') as language,
    coalesce(f.condition, '') as condition,
    concat_ws(' ', f.layout_text, f.extent_text) as layout
from images as i
join fragments as f on f.fragment_id = i.fragment_id
order by md5(i.fragment_id), i.image_id
