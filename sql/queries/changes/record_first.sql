-- Record a mart's first refresh, in which everything is new.
insert into refresh_changes by name
select refresh_id, kind, n_rows, n_rows as n_added, 0 as n_lost
from mart_info
cross join (
    values
        ('fragments', (select count(*) from fragments)),
        ('joins', (select count(*) from joined_pairs)),
        ('pairs', (select count(*) from pairs))
) as sizes (kind, n_rows)
