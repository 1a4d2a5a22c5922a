-- One refresh's changes, or those of one kind. One row per change, and at most 5,000.
-- Optional: label.
with listed as (
    select *, count(*) over () as n_changes
    from changed_items
    where refresh_id = $refresh_id
        and ($label is null or concat_ws(' ', kind, change, field) = $label)
    order by kind desc, change desc, field, fragment_id, other_fragment_id
    limit 5000
)

select
    c.kind, c.change, c.field, c.old_value, c.new_value, c.n_changes,
    coalesce(a.classmark, c.fragment_id) as classmark,
    coalesce(b.classmark, c.other_fragment_id) as other_classmark
from listed as c
left join fragments as a on c.fragment_id = a.fragment_id
left join fragments as b on c.other_fragment_id = b.fragment_id
order by c.kind desc, c.change desc, c.field, c.fragment_id, c.other_fragment_id
