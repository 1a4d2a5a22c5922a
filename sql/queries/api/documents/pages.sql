-- A run's held-out pages.
select page, book, text_share, accuracy_all, accuracy_selected, accuracy_smoothed, overlay
from document_pages
where run_id = $run_id
order by book, page
