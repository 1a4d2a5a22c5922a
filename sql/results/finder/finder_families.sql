-- The families of evidence that the newest run had. One row per family.
create table finder_families (
    family_id utinyint,   -- Its number.
    family varchar,       -- Its name.
    n_fragments integer,  -- The fragments that have some of its data.
    n_joined integer      -- Those of them with a known partner that has some too: what its weights were learnt from.
)
