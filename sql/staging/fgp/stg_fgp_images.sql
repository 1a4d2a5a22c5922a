-- FGP's images, in centimetres. One row per image and derivation that keeps it.
with rows_by_derivation as (
    select
        raw.*,
        derivations.derivation,
        derivations.derivation = 'sas' as is_sas,
        coalesce(raw.completeness < 1, true) as is_incomplete,
        -- The listing divides by both resolutions when both are there.
        if(raw.dpi > 0 and (is_sas or not coalesce(raw.dpi_grid > 0, false)), raw.dpi, 1)
            * if(raw.dpi_grid > 0, raw.dpi_grid, 1) as dots
    from raw_fgp_images as raw
    left join stg_fgp_image_problems as problems on raw.line = problems.line
    cross join (values ('corrected'), ('sas')) as derivations (derivation)
    where problems.exclusion is null
        and case when is_sas then is_incomplete else problems.fault is null end
)

select
    derivation,                                              -- corrected or sas.
    source_name,                                             -- The source.
    line as image_key,                                       -- The line of IMAGES.TXT.
    coalesce(fgpi_img_num, '') as image_id,                  -- FGPI_IMG_NUM.
    coalesce(inv_id, '') as fragment_id,                     -- INV_ID.
    height / dots * cm_per_inch() as height_cm,              -- The fragment's height.
    width / dots * cm_per_inch() as width_cm,                -- The fragment's width.
    n_lines,                                                 -- Lines of text.
    avg_line_h / dots * cm_per_inch() as line_height_cm,     -- The mean height of a line.
    avg_line_spac / dots * cm_per_inch() as line_spacing_cm, -- The mean spacing of lines.
    left_mrgn / dots * cm_per_inch() as left_margin_cm,      -- The left margin.
    right_mrgn / dots * cm_per_inch() as right_margin_cm,    -- The right margin.
    top_mrgn / dots * cm_per_inch() as top_margin_cm,        -- The top margin.
    bottom_mrgn / dots * cm_per_inch() as bottom_margin_cm,  -- The bottom margin.
    width_cm - (left_margin_cm + right_margin_cm) as written_width_cm,    -- Width less margins.
    height_cm - (top_margin_cm + bottom_margin_cm) as written_height_cm,  -- Height less margins.
    completeness,                                            -- How much of the leaf is left.
    coalesce(
        bif_locx1, bif_locx2, bif_locy1, case when not is_sas or bif_locy2 <> 0 then bif_locy2 end
    ) is not null as is_bifolio,                             -- Whether a fold was found.
    replace(coalesce(frag_qty, ''), ' ', '') as quality,     -- FRAG_QTY without blanks.
    is_incomplete as in_pairs                                -- False for an intact leaf.
from rows_by_derivation
