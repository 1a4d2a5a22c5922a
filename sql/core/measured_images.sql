-- The images of every source, as each derivation measures them. One row per derivation and image.
-- View.
-- Not published.
select
    derivation,           -- corrected or sas.
    image_key,            -- The image's number within this build.
    image_id,             -- The image: FGP's number, a photograph's id, or the fragment's id for a catalogue record.
    fragment_id,          -- The classmark that it shows.
    height_in,            -- Its height, in inches.
    width_in,             -- Its width, in inches.
    leaf_width(width_in, is_bifolio, stated_leaf_width_in) as leaf_width_in,  -- One leaf's width, in inches.
    n_lines,              -- Its lines of text.
    avg_line_height_in,   -- The mean height of a line, in inches.
    avg_line_spac_in,     -- The mean space between lines, in inches.
    left_mrgn_in,         -- The left margin, in inches.
    right_mrgn_in,        -- The right margin, in inches.
    top_mrgn_in,          -- The top margin, in inches.
    bottom_mrgn_in,       -- The bottom margin, in inches.
    width_written_in,     -- The width less both margins, in inches.
    height_written_in,    -- The height less both margins, in inches.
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
