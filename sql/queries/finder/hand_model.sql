-- The model that made the signatures. One row, or none.
select model from hand_model
