-- What is wrong in catalogue input that could be read. One row per line of a record, or PGP row.
select
    source,  -- tei or pgp.
    file,    -- The file, or the member of an archive.
    line,    -- The line in that file.
    reason,  -- Why it was not used.
    content  -- The text as found.
from raw_catalogue_problems
