-- The newest run's suggestions, less those since joined or rejected. One row per fragment, scope and candidate.
-- View.
with statements as (
    select fragment_id_1, fragment_id_2, 'join' as kind from joined_pairs
    union all
    select fragment_id_1, fragment_id_2, kind from links where source <> 'verdict' and kind <> 'join'
    union all
    select fragment_id_1, fragment_id_2, verdict from verdicts
),

-- One short list of everything that has been said of any pair, both ways round.
said as (
    select
        case when turned then fragment_id_2 else fragment_id_1 end as fragment_id,
        case when turned then fragment_id_1 else fragment_id_2 end as candidate_id,
        bool_or(kind in ('join', 'not_join', 'denial')) as is_settled,
        bool_or(kind = 'uncertain') as is_suggested,
        bool_or(kind = 'scribe') as is_same_hand,
        bool_or(kind = 'unsure') as is_unsure
    from statements
    cross join (values (false), (true)) as ways (turned)
    group by all
),

joined as (
    select distinct fragment_id from joins
),

-- Only the sas derivation keeps images that repeat an id, so only it pays for the window.
measured as not materialized (
    select *
    from (
        select * from images where (select derivation from mart_info) <> 'sas'
        union all
        select * from images where (select derivation from mart_info) = 'sas'
        qualify row_number() over (partition by image_id, fragment_id order by height_in, width_in) = 1
    )
),

compared as (
    select
        c.*,
        coalesce(said.is_suggested, false) as is_suggested,
        said.is_same_hand,
        said.is_unsure,
        joined_1.fragment_id is not null and joined_2.fragment_id is not null as merges_groups,
        round(i.height_in * 2.54, 1) as height_1,
        round(j.height_in * 2.54, 1) as height_2,
        round(i.leaf_width_in * 2.54, 1) as width_1,
        round(j.leaf_width_in * 2.54, 1) as width_2,
        round(i.n_lines)::bigint as lines_1,
        round(j.n_lines)::bigint as lines_2,
        i.height_in * 25.4 / nullif(i.n_lines, 0) as per_line_1,
        j.height_in * 25.4 / nullif(j.n_lines, 0) as per_line_2,
        round(i.avg_line_spac_in * 25.4, 1) as spacing_1,
        round(j.avg_line_spac_in * 25.4, 1) as spacing_2,
        round(i.avg_line_height_in * 25.4, 1) as script_1,
        round(j.avg_line_height_in * 25.4, 1) as script_2,
        abs(i.top_mrgn_in - j.top_mrgn_in) + abs(i.bottom_mrgn_in - j.bottom_mrgn_in) < 0.3 as margins_agree,
        case when a.material = b.material then a.material end as material,
        case when a.main_language = b.main_language then a.main_language end as language,
        case when a.subject = b.subject and a.subject <> 'Unidentified' then a.subject end as subject,
        case when a.scribes = b.scribes then a.scribes end as scribes,
        case when a.authors = b.authors then a.authors end as authors,
        a.folder = b.folder as same_folder,
        abs(a.shelf_position - b.shelf_position) as places_apart,
        nullif(concat_ws(
            ', ',
            case when a.material <> b.material then a.material || ' with ' || b.material end,
            case
                when a.n_columns <> b.n_columns
                then a.n_columns || ' with ' || b.n_columns || ' columns'
            end,
            case
                when not contains(a.language, b.main_language) and not contains(b.language, a.main_language)
                then a.main_language || ' with ' || b.main_language
            end,
            case
                when greatest(a.year_from - b.year_to, b.year_from - a.year_to) > 100
                then 'dates over a century apart'
            end
        ), '') as conflicts
    from candidate_history as c
    left join said on said.fragment_id = c.fragment_id and said.candidate_id = c.candidate_id
    left join joined as joined_1 on joined_1.fragment_id = c.fragment_id
    left join joined as joined_2 on joined_2.fragment_id = c.candidate_id
    inner join fragments as a on a.fragment_id = c.fragment_id
    inner join fragments as b on b.fragment_id = c.candidate_id
    inner join measured as i on i.image_id = c.image_id and i.fragment_id = c.fragment_id
    inner join measured as j on j.image_id = c.candidate_image_id and j.fragment_id = c.candidate_id
    where c.run_id = (select max(run_id) from candidate_history) and said.is_settled is not true
)

select
    run_id,
    fragment_id,
    candidate_id,
    scope,
    rank,
    score,
    coalesce(nullif(concat_ws(
        '; ',
        case
            when height_1 = height_2 then 'both ' || height_1 || ' cm high'
            when abs(height_1 - height_2) <= 0.08 * height_1 then height_1 || ' and ' || height_2 || ' cm high'
        end,
        case
            when width_1 = width_2 then 'both ' || width_1 || ' cm wide'
            when abs(width_1 - width_2) <= 0.08 * width_1 then width_1 || ' and ' || width_2 || ' cm wide'
        end,
        case
            when lines_1 = lines_2 then 'both ' || lines_1 || case when lines_1 = 1 then ' line' else ' lines' end
            when abs(lines_1 - lines_2) <= 0.15 * lines_1 then lines_1 || ' and ' || lines_2 || ' lines'
            when spacing_1 is null and abs(per_line_1 - per_line_2) <= 0.12 * per_line_1
                then 'about ' || round((per_line_1 + per_line_2) / 2)::bigint || ' mm of height to a line'
        end,
        case
            when abs(spacing_1 - spacing_2) <= 0.15 * spacing_1
            then 'lines ' || spacing_1 || ' and ' || spacing_2 || ' mm apart'
        end,
        case
            when abs(script_1 - script_2) <= 0.15 * script_1
            then 'writing ' || script_1 || ' and ' || script_2 || ' mm tall'
        end,
        case when margins_agree then 'like top and bottom margins' end,
        'alike in ' || agreeing_extras,
        'both ' || nullif(concat_ws(', ', 'on ' || material, 'in ' || language, 'classed as ' || subject), ''),
        'both by ' || replace(authors, ';', ','),
        'both in the hand of ' || replace(scribes, ';', ','),
        'both mention ' || shared_words,
        case when description_likeness >= 0.5 and not is_copied then 'described in like words' end,
        case passages
            when 'continue' then 'one passage continues the other'
            when 'near' then 'nearby passages of one work'
            when 'overlap' then 'the same passage'
        end,
        case
            when same_folder and places_apart <= 1 then 'side by side in one folder'
            when same_folder then concat_ws(' ', places_apart || ' places apart', 'in one folder')
        end
    ), ''), 'nothing agrees closely') as evidence,  -- What the two have in common, in plain words.
    nullif(concat_ws(
        '; ',
        case when is_copied then 'near-identical descriptions, perhaps copied' end,
        'conflict: ' || conflicts,
        case when is_suggested then 'the catalogue already suggests a link' end,
        case when is_same_hand then 'the catalogue says that they share a scribe' end,
        case when is_thin then 'too little evidence' end,
        case when merges_groups then 'would merge two known groups' end
    ), '') as flags,                                -- What to bear in mind, in plain words, or NULL.
    is_copied,
    conflicts is not null as has_conflict,          -- Whether material, columns, language or date speak against it.
    is_suggested,                                   -- Whether the catalogue states an uncertain link between them.
    is_thin,
    merges_groups,                                  -- Whether each is in a known join, so that this would unite two.
    case when is_unsure then 'unsure' end as verdict,  -- unsure, if a scholar has said so.
    image_id,
    candidate_image_id,
    overall_rank
from compared
