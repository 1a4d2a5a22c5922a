-- A fragment's photographs, the fullest of each side first. One row per photograph.
select * from photographs where fragment_id = $fragment_id and not is_copy order by side, n_lines desc, photograph_id
