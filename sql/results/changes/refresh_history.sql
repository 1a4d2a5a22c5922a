-- Each refresh, failed ones too, with what it changed. One row per refresh.
-- View.
with changes as (
    select
        refresh_id,
        max(n_added) filter (where kind = 'fragments') as fragments_added,
        max(n_lost) filter (where kind = 'fragments') as fragments_lost,
        max(n_changed) filter (where kind = 'fragments') as fragments_changed,
        max(n_added) filter (where kind = 'joins') as joins_added,
        max(n_lost) filter (where kind = 'joins') as joins_lost,
        max(n_added) filter (where kind = 'pairs') as pairs_added,
        max(n_lost) filter (where kind = 'pairs') as pairs_lost
    from refresh_changes
    group by refresh_id
),

confirmations as (
    select refresh_id, count(*) as n_confirmed from confirmed_candidates group by refresh_id
)

select
    refreshes.refresh_id,  -- The refresh.
    refreshes.started_at,
    refreshes.status,
    refreshes.refresh_id = mart_info.refresh_id as is_current,  -- Whether the mart holds its tables.
    changes.fragments_added,  -- New fragments.
    changes.fragments_lost,   -- Fragments that are gone.
    changes.joins_added,      -- Pairs of fragments newly known to join.
    changes.joins_lost,       -- Pairs of fragments no longer known to join.
    changes.pairs_added,      -- New rows of pairs.
    changes.pairs_lost,       -- Rows of pairs that are gone.
    coalesce(confirmations.n_confirmed, 0) as n_confirmed,  -- New joins that the finder had suggested.
    refreshes.error,
    changes.fragments_changed  -- Fragments that stayed, with another value.
from refreshes
cross join mart_info
left join changes on refreshes.refresh_id = changes.refresh_id
left join confirmations on refreshes.refresh_id = confirmations.refresh_id
