-- The names by which a search may ask for a book. One row per name and work.
select distinct name_key, corpus, book, last_chapter from listed_books order by all
