-- How the mart was made. One row.
select refresh_id, refreshed_at, source_kind, is_synthetic, derivation, exists (from fragments) as has_fragments
from mart_info
