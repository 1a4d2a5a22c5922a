-- The settings of the refresh that is running. One row.
create table build_settings (
    format_version integer,  -- The version of the mart's storage format.
    source_kind varchar,     -- catalogue, table, fgp, photographs, works, mixed, none, or synthetic if any source is.
    derivation varchar,      -- corrected or sas.
    seed bigint,             -- Seeds the split blocks and the draw of non-joins.
    non_join_ratio double    -- Non-joins to draw per join row.
)
