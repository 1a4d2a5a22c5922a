-- What one index of letters is made of. One row, or none if it would be empty.
select checksum, n_characters from indexed_texts where name = ?
