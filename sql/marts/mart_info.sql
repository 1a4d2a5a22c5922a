-- What this mart holds and how it was made. One row.
select
    format_version,
    refresh_id,
    now() as refreshed_at,                      -- When the derived tables were made.
    source_kind,
    source_kind = 'synthetic' as is_synthetic,  -- Whether the data is made up.
    derivation,
    seed,
    non_join_ratio
from build_settings
cross join build_number
