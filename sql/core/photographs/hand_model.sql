-- The model that made the signatures, which signs a new photograph alike. One row, or none.
select model_key, n_photographs, model from raw_hand_model
