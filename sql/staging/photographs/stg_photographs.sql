-- Photographs, each under the id that the other sources give its fragment. One row per file and fragment.
with ids as (
    select fragment_id from raw_record_fragments
    union
    select fragment_id from raw_table_rows
    union
    select inv_id as fragment_id from raw_fgp_images
    union
    select fragment_id from raw_manifests
),

known as (
    select fragment_id as name, fragment_id, false as is_alias from ids
    union all
    select alias as name, min(fragment_id) as fragment_id, true as is_alias
    from stg_aliases
    group by alias
    having count(*) = 1
),

matches as (
    select tried.source_name, tried.file, tried.spelling, known.fragment_id
    from (select source_name, file, spelling, names, unnest(names) as name from raw_photographs) as tried
    join known on tried.name = known.name
    qualify row_number() over (
        partition by tried.source_name, tried.file, tried.spelling
        order by list_position(tried.names, tried.name), known.is_alias
    ) = 1
),

placed as (
    select raw.*, coalesce(matches.fragment_id, raw.spelling) as fragment_id, matches.fragment_id is not null as is_known
    from raw_photographs as raw
    left join matches using (source_name, file, spelling)
    qualify row_number() over (
        partition by raw.source_name, raw.file, coalesce(matches.fragment_id, raw.spelling) order by raw.spelling
    ) = 1
)

select
    source_name || ':' || file as photograph_id,  -- Its source's name, and its file's.
    fragment_id,                                  -- The fragment that it shows.
    count(distinct fragment_id) over (partition by coalesce(sha256, path)) > 1
        as is_shared,  -- Whether the same picture is given for other fragments too. It is then no evidence.
    sha256 is not null and row_number() over (partition by fragment_id, sha256 order by source_name, file) > 1
        as is_copy,    -- Whether it repeats another of its fragment's files.
    source_name, file, path, path_from_mart, side, rights, attribution, manifest_url, is_full_size,
    set_dpi, sha256, problem, has_handwriting, image_width, image_height, dpi, backdrop, n_pieces,
    quality, rotation, height, width, completeness, is_bifolio, fold_x, n_columns, n_lines,
    line_height, line_spacing, left_margin, right_margin, top_margin, bottom_margin, written_height,
    written_width
from placed
-- An unreadable file makes up no fragment. rejected_rows has it.
qualify bool_or(problem is null or is_known) over (partition by fragment_id)
