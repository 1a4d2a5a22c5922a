-- A run's classes, with a picture of each.
select class_name, n_images, n_books, picture
from document_classes
where run_id = $run_id
order by rowid
