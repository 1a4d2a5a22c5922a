-- What the newest run learnt. One row per field. Format 2 also kept the families' data here.
select path, kind, content from finder_arrays where not starts_with(path, '/"corpus"')
