-- One key for a word in any spelling or script, and one for a name.

create or replace macro mart.main.fold_key(spelled, folded) as
    coalesce(
        (select min(v.word_key) from vocabulary as v where v.kind = 'english' and v.spelling = spelled),
        (select min(v.word_key) from vocabulary as v where v.kind <> 'english' and v.folded_spelling = folded),
        folded
    );

-- Articles and titles, which one catalogue gives a person and another does not.
create or replace macro mart.main.fold_is_title(word_key) as
    word_key in ('al', 'ha', 'he', 'the', 'r', 'rab', 'rabi', 'rabenu', 'mar', 'gaon', 'ר', 'רב', 'רבי', 'מר');

create or replace macro mart.main.fold_is_hebrew(folded) as unicode(folded) between unicode('א') and unicode('ת');

create or replace macro mart.main.fold_without_article(folded) as regexp_replace(folded, '^ו?אל(...)', '\1');

-- The consonants that a word keeps in either script, after `#` for Hebrew letters and `~` for Latin.
-- Many words share them: fold_reading tells those apart.
create or replace macro mart.main.fold_consonants(folded) as
    case when fold_is_hebrew(folded)
        then '#' || translate(rtrim(fold_without_article(folded), 'הח'), 'בגדהזחטכלמנספצקרשתאויע', 'bgshshtklmnspskrst')
        else '~' || translate(regexp_replace(folded, '([dgkst])h', '\1', 'g'), 'dzjfvaeiouwy', 'ssgpb')
    end;

-- A pattern for the ways in which a word in Hebrew letters may be transliterated. It holds only
-- letters of the word, so no typed text can steer it.
create or replace macro mart.main.fold_reading(folded) as
    regexp_replace(fold_without_article(folded), '(.)', '\1_', 'g').rtrim('_').replace('_', '[aeiouāə]?')
    .replace('א', '(ʾ|[aā]|^[eiou]?)').replace('ב', '[bvḇ]+').replace('ג', '(gh|[gjǧġ]+)')
    .replace('ד', '(dh|[dḏ]+)').replace('ה', '(h|[ae]$)').replace('ו', '[ouōūwv]+').replace('ז', 'z+')
    .replace('ח', '(ch|[hḥ]+)').replace('ט', '[tṭ]+').replace('י', '([iīey]+|ā$)')
    .replace('כ', '([kc]h|[kḵḫ]+)').replace('ל', 'l+').replace('מ', 'm+').replace('נ', 'n+')
    .replace('ס', '[sś]+').replace('ע', '(ʿ|[aā]|^[eiou]?)').replace('פ', '(ph|[pf]+)')
    .replace('צ', '(t[sz]|[sṣdḍ]+)').replace('ק', '[qkḳ]+').replace('ר', 'r+')
    .replace('ש', '(sh|[šś])+').replace('ת', '(th|[tṯ]+)');

-- Whether that pattern matches. Compiling one is slow, so most words are first ruled out by their vowels.
create or replace macro mart.main.fold_reads_as(folded, latin) as
    case
        when contains(fold_without_article(folded), 'ו') and not regexp_matches(latin, '[ouōūwv]') then false
        when contains(folded, 'י') and not regexp_matches(latin, '[iīeyā]') then false
        when regexp_matches(fold_without_article(folded), '[^אע][אע]') and not regexp_matches(latin, '[aāʾʿ]') then false
        when length(ltrim(fold_without_article(folded), 'אע')) > length(latin) then false
        else regexp_full_match(latin, fold_reading(folded))
    end;

-- What a word is filed under. `ch` stands for ḥ as well as for kh.
create or replace macro mart.main.fold_lookups(spelled, folded, word_key, is_name) as
    [
        word_key,
        case
            when fold_is_hebrew(folded) then '=' || nullif(folded, word_key)
            when spelled >= 'a' then '=' || fold_plain(spelled)
        end,
        case when contains(spelled, 'ch') and word_key = folded then replace(folded, 'kh', 'h') end,
        case when is_name and spelled >= 'a' and length(folded) >= 3 then fold_consonants(folded) end
    ];

-- Five bits for each of the first four letters. Words that begin alike have numbers in one run.
create or replace macro mart.main.fold_initials(lookup) as
    greatest(unicode(lookup), 0) % 32 * 32768 + greatest(unicode(lookup[2]), 0) % 32 * 1024
    + greatest(unicode(lookup[3]), 0) % 32 * 32 + greatest(unicode(lookup[4]), 0) % 32;

-- `Judeo-Arabic (isolated words); Hebrew` as ` judeoarabic isolated words hebrew `.
create or replace macro mart.main.fold_labels(text) as
    ' ' || trim(regexp_replace(regexp_replace(lower(text), 'juda?eo[- ]?', 'judeo', 'g'), '[^a-z]+', ' ', 'g')) || ' ';
