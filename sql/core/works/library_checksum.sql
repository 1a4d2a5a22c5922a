-- All of the library on which an identification depends. One row, or none if there are no works.
-- Not published.
select checksum from indexed_texts where name = 'works'
