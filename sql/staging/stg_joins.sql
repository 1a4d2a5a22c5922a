-- Listed joins. One row per join and fragment, whether or not it has an image.
with named as (
    select
        raw.*,
        -- Two sources may each number their joins from 1.
        case
            when sources.position > min(sources.position) over (partition by raw.join_id)
                then raw.source_name || ':' || raw.join_id
            else raw.join_id
        end as unique_id
    from raw_joins as raw
    join raw_sources as sources on raw.source_name = sources.source_name
    where raw.join_id is not null and raw.inv_id is not null
)

select
    unique_id as join_id,       -- JOIN_ID, after its source's name if an earlier source has it too.
    named.join_id as given_id,  -- JOIN_ID.
    dense_rank() over (
        order by try_cast(unique_id as double) nulls last, unique_id
    ) as join_order,            -- The join's rank: numbers in their order, then other ids as text.
    inv_id as fragment_id,      -- INV_ID.
    source_name,
    min(file) as file,          -- The file's name.
    min(line) as line           -- The first line that lists this member.
from named
group by source_name, unique_id, named.join_id, inv_id
