-- Whether `find` has stored a model. It outlasts a refresh. One row.
select exists (select 1 from finder_arrays) as has_model
