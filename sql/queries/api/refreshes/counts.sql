-- How much each refresh changed. One row per refresh.
select
    refresh_id, fragments_added, fragments_lost, fragments_changed, joins_added, joins_lost,
    pairs_added, pairs_lost
from refresh_history
