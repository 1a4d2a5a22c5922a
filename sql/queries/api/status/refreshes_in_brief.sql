-- The newest refreshes, narrow enough for a terminal. One row per refresh.
select
    refresh_id as refresh,
    strftime(started_at, '%Y-%m-%d %H:%M') as started,
    if(is_current, 'current', status) as status,
    '+' || fragments_added || ' -' || fragments_lost as fragments,
    '+' || joins_added || ' -' || joins_lost as joined_pairs,
    '+' || pairs_added || ' -' || pairs_lost as labelled_pairs,
    nullif(n_confirmed, 0) as confirmed,
    error
from refresh_history
order by refresh_id desc
limit $last
