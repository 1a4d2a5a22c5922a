-- The images of every source, as each derivation measures them. One row per derivation and image.
-- View.
-- Not published.
select
    derivation,           -- corrected or sas.
    image_key,            -- The image's number within this build.
    image_id,             -- The image: FGP's number, a photograph's id, or the fragment's id for a catalogue record.
    fragment_id,          -- The classmark that it shows.
    height_cm,            -- Its height.
    width_cm,             -- Its width.
    leaf_width(width_cm, is_bifolio, stated_leaf_width_cm) as leaf_width_cm,  -- One leaf's width.
    n_lines,              -- Its lines of text.
    line_height_cm,       -- The mean height of a line.
    line_spacing_cm,      -- The mean space between lines.
    left_margin_cm,       -- The left margin.
    right_margin_cm,      -- The right margin.
    top_margin_cm,        -- The top margin.
    bottom_margin_cm,     -- The bottom margin.
    written_width_cm,     -- The width less both margins.
    written_height_cm,    -- The height less both margins.
    completeness,         -- How much of the leaf survives, from 0 to 1.
    is_bifolio,           -- Whether it is two conjoined leaves.
    quality,              -- FGP's label for the image's quality, or ours for a photograph's.
    in_pairs              -- False for what pairs leaves out: an intact leaf, a photograph without lines of writing, or a fragment with no measurement of its own.
from (
    select * from stg_fgp_images
    union all by name
    select * from photograph_images
    union all by name
    select *
    from (
        select * from stg_table_images where in_pairs
        union all by name
        select * from catalogue_images
    ) as stated
    -- A written side in photograph_images says more than these.
    anti join (from photograph_images where in_pairs) as pictured on stated.fragment_id = pictured.fragment_id
) as sources
