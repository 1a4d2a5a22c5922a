-- The words in which one source's records may cite passages. One row per record, or per item if it has any.
select
    r.record_id,
    coalesce(items.item_number, 0) as item_number,
    if(
        items.record_id is null,
        concat_ws(' | ', r.title, r.description, r.notes),
        concat_ws(' | ', items.description, r.notes)
    ) as text
from records as r
left join record_items as items on r.record_id = items.record_id
where r.source = getvariable('part')
