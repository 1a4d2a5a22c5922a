-- The pairs that are never proposed for one manuscript. One row per pair and reason.
select fragment_id_1, fragment_id_2, is_denied from barred_pairs
