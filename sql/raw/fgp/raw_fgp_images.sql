-- The fields of FGP's IMAGES.TXT that the derivations use. One row per line that could be split.
create table raw_fgp_images (
    source_name varchar,   -- The source.
    file varchar,          -- The file's name.
    line bigint,           -- The line in that file, from 1.
    inv_id varchar,        -- The classmark.
    img_name varchar,      -- The name of the image file.
    fgpi_img_num varchar,  -- The image.
    frag_qty varchar,      -- FGP's label for the quality of the measurement.
    dpi double,            -- The resolution that the image states.
    dpi_grid double,       -- The resolution read off the grid behind the fragment.
    height double,         -- The fragment's height, in pixels.
    width double,          -- The fragment's width, in pixels.
    bif_locx1 double,      -- Where a bifolio's fold starts, across.
    bif_locx2 double,      -- Where it ends, across.
    bif_locy1 double,      -- Where it starts, down.
    bif_locy2 double,      -- Where it ends, down.
    n_lines double,        -- Lines of text.
    avg_line_h double,     -- The mean height of a line, in pixels.
    avg_line_spac double,  -- The mean spacing of lines, in pixels.
    left_mrgn double,      -- The left margin, in pixels.
    right_mrgn double,     -- The right margin, in pixels.
    top_mrgn double,       -- The top margin, in pixels.
    bottom_mrgn double,    -- The bottom margin, in pixels.
    completeness double    -- How much of the leaf is left; 1 is intact.
)
