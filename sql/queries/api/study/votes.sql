-- In how many folds CFS chose each feature. One row per feature.
select feature, n_chosen, n_folds from feature_votes where run_id = $run_id order by n_chosen desc, feature
