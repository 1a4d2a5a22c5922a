-- Keep what is needed of the derived tables, before a refresh drops them.
create temp table previous_sizes as select part, n_rows from source_sizes;
create temp table previous_fragments as select fragment_id from fragments;
create temp table previous_joins as select fragment_id_1, fragment_id_2 from joined_pairs;
create temp table previous_pairs as select image_id_1, image_id_2, is_join from pairs;
create temp table previous_rejects as select source, reason, content from rejected_rows;
