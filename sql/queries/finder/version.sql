-- What changes whenever the finder's answers could. One row.
select
    refresh_id || ' ' || epoch_us(refreshed_at) as refresh,
    (select max(epoch_us(finished_at)) from runs where kind = 'find') as run,
    (select sum(hash(verdict_id, decided_at)) from verdict_history) as verdicts
from mart_info
