-- Words, and the one definition of which spellings are the same word. These macros are stored in
-- the mart, so they use nothing that DuckDB 1.0 lacks.

-- The letters and marks of the Latin, Greek, Hebrew, Arabic, Syriac and Coptic scripts and their
-- neighbours. Unicode's own class takes milliseconds to compile, each time that a search uses it.
create or replace macro mart.main.fold_alphabet() as
    'A-Za-zÀ-ÖØ-öø-\x{5BD}\x{5BF}\x{5C1}\x{5C2}\x{5C4}\x{5C5}\x{5C7}-\x{5F2}\x{620}-\x{65F}\x{66E}-\x{6D3}'
    || '\x{710}-\x{1FFF}\x{2C00}-\x{2DFF}\x{FB00}-\x{FDFF}\x{FE20}-\x{FE2F}\x{FE70}-\x{FEFC}';

create or replace macro mart.main.fold_digits() as '0-9٠-٩۰-۹';

create or replace macro mart.main.fold_mark() as
    '[\[(⟦⟧〚〛<>{''’‘`´׳״\x{AD}\x{200C}-\x{200F}\x{202A}-\x{202E}\x{2060}\x{E000}-\x{F8FF}]|\??[\])}]';

-- A word is digits, or letters with the apostrophes, editors' brackets and unseen marks that stand
-- among them. Slashes, bars and carets are editors' marks only before a Hebrew or Arabic letter.
create or replace macro mart.main.fold_word_pattern() as
    '[' || fold_digits() || ']+|[' || fold_alphabet() || ']+(?:(?:' || fold_mark() || ')+[' || fold_alphabet() || ']+'
    || '|(?:[/\\|^]|' || fold_mark() || ')+[א-ײء-يٮ-ۓ\x{FB1D}-\x{FDFF}\x{FE70}-\x{FEFC}][' || fold_alphabet() || ']*)*';

-- The quotation mark within a Hebrew abbreviation is part of the word.
create or replace macro mart.main.fold_quotes(text) as
    regexp_replace(text, '([א-ת])["“”]([א-ת])', '\1״\2', 'g');

create or replace macro mart.main.fold_words(text) as
    regexp_extract_all(fold_quotes(text), fold_word_pattern());

-- The words, and the bars between fields, which no phrase runs across.
create or replace macro mart.main.fold_tokens(text) as
    regexp_extract_all(fold_quotes(text), fold_word_pattern() || '|\|');

-- The same, each with the spaces and punctuation that follow it.
create or replace macro mart.main.fold_pieces(text) as
    regexp_extract_all(fold_quotes(text), '(?:' || fold_word_pattern() || '|\|)[^|' || fold_digits() || fold_alphabet() || ']*');

-- A word with each character read as `letter_forms` says. Most words are spared the look-up.
create or replace macro mart.main.fold_forms(word) as
    coalesce(
        (
            select string_agg(coalesce(forms.letters, split.written), '' order by split.nth)
            from (
                select unnest(characters) as written, generate_subscripts(characters, 1) as nth
                from (select string_split(nfc_normalize(word), '') as characters where regexp_matches(word, '[^ -~א-ת]'))
            ) as split
            left join letter_forms as forms on split.written = forms.written
        ),
        word
    );

-- What counts as the exact spelling: case, points, brackets and a possessive make no difference.
create or replace macro mart.main.fold_spelling(word) as
    regexp_replace(lower(fold_forms(word)), '[''’]s([^a-z]*$)|[^0-9' || fold_alphabet() || ']', '', 'g');

-- A spelling as it is typed on a plain keyboard.
create or replace macro mart.main.fold_plain(spelling) as translate(strip_accents(spelling), 'əʿʾʻʼʽʹˈ', 'e');

-- Arabic letters as Judaeo-Arabic writes them, and no final forms.
create or replace macro mart.main.fold_letters(spelling) as
    translate(
        spelling,
        'ךםןףץ' || (select string_agg(written, '' order by written) from letter_forms where in_hebrew is not null),
        'כמנפצ' || (select string_agg(in_hebrew, '' order by written) from letter_forms where in_hebrew is not null)
    );

-- RE2 has no back-references, and a replacement has nine groups at most.
create or replace macro mart.main.fold_doubles(letters) as
    regexp_replace(
        regexp_replace(letters, '(a)a+|(b)b+|(d)d+|(f)f+|(g)g+|(i)i+|(j)j+|(k)k+|(l)l+', '\1\2\3\4\5\6\7\8\9', 'g'),
        '(m)m+|(n)n+|(p)p+|(r)r+|(sh)sh|(s)s+|(t)t+|(w)w+|(z)z+', '\1\2\3\4\5\6\7\8\9', 'g'
    );

-- What is left of a spelling when the systems of transliteration no longer differ. Vowels stay,
-- since they alone tell Ḥasan from Ḥusn and Saʿd from Saʿīd.
create or replace macro mart.main.fold_rules(spelling) as
    case when unicode(spelling) between unicode('א') and unicode('ی') then fold_letters(spelling) else
        fold_doubles(
            fold_plain(
                (spelling)
                .replace('šš', 'š')
                .regexp_replace('([šḵḫṯḏġ])', '\1h', 'g')  -- Mišna, Mishna
                .translate('ḫǧḇ', 'kjv')
            )
            .regexp_replace('^ch', 'h')                    -- Chalfon, Ḥalfon
            .replace('ch', 'kh')                           -- Berachot, Berakhot
            .regexp_replace('q|c([aouck])', 'k\1', 'g')    -- Qaraite, Caraite, Karaite
            .replace('kc', 'k')
            .replace('ph', 'f')                            -- Sepher, Sefer
            .regexp_replace('tz|ts(.)', 's\1', 'g')        -- Metzia, Metsia, Meṣiʿa
            .regexp_replace('(.)v|([skh])w', '\1\2b', 'g') -- Aboth, Avot; Miṣwa, Miṣva
            .regexp_replace('(.)y+', '\1i', 'g')           -- Ḥusayn, Husain
            .regexp_replace('(..[aeiou]t)h$', '\1')        -- Shabbath, Shabbat
            .regexp_replace('(..[aeo])h$', '\1')           -- Torah, Tora
            .regexp_replace('ei(t?)$', 'e\1')              -- Pirqei, Pirqe; Beit, Bet
        )
    end;
