-- The known books. One row per member.
select fragment_id, book_id from known_books
