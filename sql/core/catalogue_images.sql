-- A fragment's size and lines in the first record of its own that has any, as if measured from an image.
-- One row per fragment that has such a record and no measured image.
-- Not published.
with measured as (
    select fragment_id from stg_fgp_images where derivation = 'corrected'
    union all
    select fragment_id from stg_table_images where in_pairs
)

select
    'corrected' as derivation,
    -row_number() over (order by members.fragment_id) as image_key,
    members.fragment_id as image_id,
    members.fragment_id,
    r.height_cm,
    r.width_cm,
    r.leaf_width_cm as stated_leaf_width_cm,
    r.n_lines,
    r.is_bifolio,
    true as in_pairs
from record_fragments as members
join records as r on members.record_id = r.record_id
anti join measured on members.fragment_id = measured.fragment_id
-- A shared record would make its fragments alike because they are known to belong together.
where not members.is_shared and coalesce(r.height_cm, r.width_cm, r.n_lines) is not null
qualify row_number() over (
    partition by members.fragment_id
    order by coalesce(r.height_cm, r.width_cm) is null, members.precedence
) = 1
