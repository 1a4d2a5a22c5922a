-- The kinds of text that records and fragments are sorted into. One row per genre.
select
    sign.genre,       -- Such as bible, liturgy or letter.
    sign.is_document  -- Whether it is written on a single sheet, and not in a book.
from (select unnest(genre_signs('')) as sign) as signs
order by sign.is_document, sign.genre
