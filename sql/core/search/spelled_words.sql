-- The words that the texts have. One row per segment, way of writing a word and way of reading that.
-- Not published.
-- Made in parts.
-- No word has a space, and splitting at those is much quicker than finding the words.
with chunks as materialized (
    select chunk, count(*) as n_places
    from (
        select unnest(string_split(replace(text, chr(10), ' '), ' ')) as chunk
        from search_texts
        where segment = getvariable('part')
    ) as split
    group by chunk
),

counted as materialized (
    select word, sum(n_places)::bigint as n_places
    from (select unnest(fold_tokens(chunk)) as word, n_places from chunks) as words
    group by word
),

-- An editor's marks may part two words, as in זבדיה/זבדיהו, or enclose what the scribe erased.
-- A part of one letter shows that they stand within a word, as in וא//מ//תנע.
marked as (
    select word, n_places, regexp_replace(word, '(?:[/\\|^⟦⟧〚〛]|\[\[|\]\])+', ' ', 'g') as parts
    from counted
    where regexp_matches(word, '[/\\|^⟦⟧〚〛]|\[\[|\]\]')
),

readings as materialized (
    select word, n_places, word as reading from counted
    union all
    select word, n_places, regexp_replace(word, '\[\[.*?(\]\]|$)|[⟦〚].*?([⟧〛]|$)', '', 'g') from marked
    union all
    select word, n_places, unnest(string_split(parts, ' ')) from marked where not regexp_matches(parts, '(^| ).( |$)')
),

spelled as materialized (
    select distinct word, fold_spelling(reading) as spelling, n_places from readings
)

select
    getvariable('part')::integer as segment, word, spelling, n_places,
    if(word = lower(word), n_places, 0) as n_lower_case,
    ltrim(spelling, 'אבדהוכלמפשابدهوكلمفش') as without_prefixes
from spelled
where spelling <> ''
