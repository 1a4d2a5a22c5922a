-- The model that made the signatures. One row, or none.
create table raw_hand_model (
    model_key varchar,      -- A name that differs between any two models.
    n_photographs integer,  -- The photographs that it learnt from: none if generated hands stood in for a few.
    model blob              -- The model, for HandModel.from_bytes.
)
