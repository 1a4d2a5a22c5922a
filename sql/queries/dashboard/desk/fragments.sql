-- All that is known of some fragments, in the order given. One row per fragment.
-- Measurements are those of its image in $images, or else of its largest.
with chosen as (
    select * from fragments where fragment_id in (select unnest($ids))
),

measured as (
    select *, count(*) over (partition by fragment_id) as n_images
    from image_measurements
    semi join chosen using (fragment_id)
    qualify row_number() over (
        partition by fragment_id
        order by list_contains($images::varchar[], image_id) desc, height_cm * width_cm desc, image_id
    ) = 1
),

extras as (
    select x.fragment_id, list([c.heading, coalesce(x.label, x.number::varchar)] order by c.name) as extras
    from image_extras as x
    semi join measured on x.image_id = measured.image_id
    join extra_columns as c on x.name = c.name
    group by x.fragment_id
),

partners as (
    select known.fragment_id, list((other.sort_key, other.classmark)) as named
    from known_partners as known
    semi join chosen on known.fragment_id = chosen.fragment_id
    join fragments as other on known.partner_id = other.fragment_id
    group by known.fragment_id
)

select
    f.fragment_id, f.classmark, f.library, f.title, f.description, f.notes, f.layout_text, f.extent_text,
    f.support_text, f.material, f.condition, f.is_torn, f.language, f.authors, f.scribes, f.place,
    f.date_text, m.image_id, m.is_bifolio, m.n_lines, m.completeness,
    coalesce(extras.extras, []) as extras,
    coalesce(m.n_images, 0) as n_images,
    coalesce(m.height_cm, f.height_cm) as height_cm,
    coalesce(m.width_cm, f.width_cm) as width_cm,
    if(m.n_images = 1, f.leaf_width_cm, m.width_cm / 2) as leaf_width_cm,
    m.line_height_cm,
    m.line_spacing_cm,
    [m.left_margin_cm, m.right_margin_cm, m.top_margin_cm, m.bottom_margin_cm] as margins_cm,
    p.named.list_sort()[:20].apply(lambda x: x[2]).array_to_string(', ')
        || if(len(p.named) > 20, ' and ' || len(p.named) - 20 || ' more', '') as partners,
    f.fragment_id in (select fragment_id from manifests) as has_manifest,
    f.fragment_id in (select fragment_id from photographs) as has_photographs,
    -- A record may hold any text as an address, and only the web's is fit for a link.
    if(regexp_matches(f.viewer_url, '^https?://'), f.viewer_url, null) as viewer_url,
    if(regexp_matches(f.image_url, '^https?://'), f.image_url, null) as image_url
from chosen as f
left join measured as m on f.fragment_id = m.fragment_id
left join extras on f.fragment_id = extras.fragment_id
left join partners as p on f.fragment_id = p.fragment_id
order by list_position($ids, f.fragment_id)
