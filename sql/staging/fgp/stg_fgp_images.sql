-- FGP's images, in inches. One row per image and derivation that keeps it.
with rows_by_derivation as (
    select
        raw.*,
        derivations.derivation,
        derivations.derivation = 'sas' as is_sas,
        coalesce(raw.completeness < 1, true) as is_incomplete,
        -- The listing divides by both resolutions when both are there.
        case when raw.dpi > 0 and (is_sas or not coalesce(raw.dpi_grid > 0, false))
            then raw.dpi else 1 end as by_dpi,
        case when raw.dpi_grid > 0 then raw.dpi_grid else 1 end as by_grid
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
    height / by_dpi / by_grid as height_in,                  -- The fragment's height.
    width / by_dpi / by_grid as width_in,                    -- The fragment's width.
    n_lines,                                                 -- Lines of text.
    avg_line_h / by_dpi / by_grid as avg_line_height_in,     -- The mean height of a line.
    avg_line_spac / by_dpi / by_grid as avg_line_spac_in,    -- The mean spacing of lines.
    left_mrgn / by_dpi / by_grid as left_mrgn_in,            -- The left margin.
    right_mrgn / by_dpi / by_grid as right_mrgn_in,          -- The right margin.
    top_mrgn / by_dpi / by_grid as top_mrgn_in,              -- The top margin.
    bottom_mrgn / by_dpi / by_grid as bottom_mrgn_in,        -- The bottom margin.
    width_in - (left_mrgn_in + right_mrgn_in) as width_written_in,    -- Width less margins.
    height_in - (top_mrgn_in + bottom_mrgn_in) as height_written_in,  -- Height less margins.
    completeness,                                            -- How much of the leaf is left.
    coalesce(
        bif_locx1, bif_locx2, bif_locy1, case when not is_sas or bif_locy2 <> 0 then bif_locy2 end
    ) is not null as is_bifolio,                             -- Whether a fold was found.
    replace(coalesce(frag_qty, ''), ' ', '') as quality,     -- FRAG_QTY without blanks.
    is_incomplete as in_pairs                                -- False for an intact leaf.
from rows_by_derivation
