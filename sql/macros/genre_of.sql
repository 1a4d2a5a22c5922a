-- Where a text first has one of a genre's words, which must begin a word of the text. NULL if nowhere.
create or replace temp macro genre_sign(text, name, is_document, words) as {
    place: nullif(strlen(regexp_replace(text, '(?s)(?:^|[^a-zא-ת])(?:' || words || ').*', '')), strlen(text)),
    genre: name,
    is_document: is_document
};

-- Books of the Bible whose names are also people's, or common words.
create or replace temp macro ambiguous_books() as
'(?:numbers|joshua|judges|samuel|kings|hosea|joel|amos|obadiah|jonah|micah|nahum|habakkuk|zephaniah|haggai|zechariah|malachi'
|| '|proverbs|job|ruth|lamentations|esther|daniel|ezra|nehemiah|chronicles)';

-- Every genre, and the words that name it, in small letters and without accents.
create or replace temp macro genre_signs(text) as [
    genre_sign(text, 'bible', false,
        'bibl(?:e|ical)\b|pentateuch|torah (?:scroll|codex)|haftar|תנ"ך|מקרא'
        || '|(?:genesis|exodus|leviticus|deuteronomy|isaiah|jeremiah|ezekiel|psalms?|ecclesiastes|song of songs|canticles)\b'
        || '|[12] (?:samuel|kings|chronicles)|(?:^|(?:comment|translation|version)[a-z, ]{0,20} (?:on|of|to) )' || ambiguous_books() || '(?:$|[,.;])'
        || '|(?:gen|exo?d?|lev|num|deut|josh|sam|isa?|jer|eze?k?|pss?|prov|lam|eccles|esth?|dan|chron|' || ambiguous_books() || ')'
        || '(?:\. ?| )(?:\d+[:,]\d|[ivxl]+\. \d)'),
    genre_sign(text, 'bible translation or commentary', false, 'targum|on[kq]elos|tafsir|exege[st]|תרגום|תפסיר'),
    genre_sign(text, 'rabbinic', false,
        'rabbinic(?:s|a|al)?\b|talmud|mish?na(?:h?\b|ic|yot)|tosefta|tosafot|midras|aggad|[bjp]t\b|avot\b|sifr[ae]\b|mekh?ilta|tanhuma'
        || '|gemara|tractate|comment[a-z, ]{0,20} on [א-ת]|מסכת|תלמוד|משנה|מדרש|תוספ|מכילתא|ספר[אי](?:$|[ ,.;])|תנחומא|אבות דר|פסיקתא|[א-ת]+ רבה'),
    genre_sign(text, 'law', false,
        'hala(?:k|ch)|hilkh?ot|respons(?:a|um)\b|casuistic|mish?n[ae]h? torah?|alfasi|she.?iltot|formular[yi]|laws? (?:of|on|concerning)\b'
        || '|(?:islamic|dietary) law|legal (?:query|treatise|discussion|work|monograph)|fatwa|book of (?:precepts|commandments)'
        || '|משנה תורה|הלכ(?:ה|ות)|שאי?לתות|תשוב(?:ה|ות)|שו"ת'),
    genre_sign(text, 'liturgy', false,
        'liturg|pi[yj]+ut|prayer|siddur|mahzor|hymn|benediction|blessings?\b|selih|qin(?:a|ot)|haggada|kol nidre'
        || '|hoshan|^for (?:[א-ת]|the \d)'
        || '|פיוט|סליח|קינ(?:ה|ות)|יוצר|סידור|מחזור|תפי?ל(?:ה|ות)|אזהרות|הושענ|קרוב(?:ה|ות)|פזמו[ןנ]|הגדה'),
    genre_sign(text, 'poetry', false,
        'poe(?:m|try)|poetic(?:al)? (?:work|text|frag)|dirge|eleg(?:y|ies)|panegyric|muwash|qasida|di[vw]an of|שיר(?:ה|ים)'),
    genre_sign(text, 'philology', false, 'gramma[rt]|lexico|dictionar|glossar|vocabular|mass?or(?:a|et)|דקדוק|מסורה|מי?לון'),
    genre_sign(text, 'philosophy', false,
        'philosoph|theolog|ethic|polemic|controversial|mystic|[kq]abbal|zohar|sefer yet?[sz]ira|eschatolog|sermon|homil(?:y|ies)'
        || '|kalam\b|guide (?:of|for|to) the perplexed|פילוסופ|מורה ה?נבוכים|דרש(?:ה|ות)'),
    genre_sign(text, 'science', false,
        'medic(?:al?|ine)\b|pharmac|prescription|recipe|astronom|mathemat|geometry|arithmetic|calend[ae]?r|botan|zoolog'
        || '|geograph|scien(?:ce|tific)|רפואה'),
    genre_sign(text, 'magic', false,
        'magic|amulet|spells?\b|incantation|divinat|astrolog|horoscop|alchem|prognostic|geoman|hemerolog|oneirolog|goralot'
        || '|dream interpretation|interpretation of dreams|exorcis|occult|קמיע|מאגיה|גורלות'),
    genre_sign(text, 'literature', false,
        'narrative|tales?\b|stor(?:y|ies)\b|histor(?:y|ical)\b|chronicle\b|apocryph|maqam|kalila|qur.?an\b|antiochus|popular literature'),
    genre_sign(text, 'letter', true, 'letter\b|(?:^|two |three |business |private )letters\b|correspondence|מכתב|אי?גרת'),
    genre_sign(text, 'legal document', true,
        'legal (?:doc|deed|frag|record)|^legal(?:$|[.;,])|deeds?\b|contract|court (?:record|register|notebook)|ketubb?ah?\b'
        || '|bill of (?:divorce|sale|release)|marriage (?:cert|doc)|power of attorney|affidavit|conveyance|quittance|testimony|testament\b|^(?:a )?(?:will|get|lease)\b'
        || '|כתובה|שטר|גט(?:$|[ ,.;])'),
    genre_sign(text, 'state document', true, 'state doc|official (?:doc|report)|decree|petition|tax receipt|fiscal'),
    genre_sign(text, 'list or account', true,
        'lists?\b|accounts\b|accounting|^account(?:$|[.;,])|receipt|orders? (?:of|for) (?:payment|purchase)|inventory|ledger|רשימ|חשבו[ןנ]'),
    genre_sign(text, 'other document', true, '(?:writing|pen) (?:exercise|practice|trial)|^exercises')
];

-- What a title or a description says that the text is, without what the text quotes or was reused for.
create or replace temp macro genre_heading(text) as regexp_replace(
    lower(strip_accents(left(text, 160))), '(?s)\b(?:mention|quot|citing|citation|includ|reused|beg\. [^o]|headed|with vowel).*', ''
);

-- Whether a heading calls the text a document, or literary. A title that does so rules out the other kind's genres.
create or replace temp macro names_a_document(heading) as case
    when regexp_matches(heading, '^literary') then false
    when regexp_matches(heading, '^(?:[a-z:]+ ){0,5}(?:documents?|notes?|jottings|memorandum|colophon|inscription)\b') then true
end;

-- The genre that a title names first, or else the opening of the description. The lambdas name values that are used twice.
create or replace temp macro genre_of(title, description) as list_transform(
    [[genre_heading(coalesce(title, '')), genre_heading(coalesce(description, ''))]],
    lambda headings: coalesce(
        list_filter(
            flatten(list_transform(headings, lambda heading: list_transform(
                list_sort(list_filter(genre_signs(heading), lambda sign: sign.place is not null)),
                lambda sign: if(
                    sign.genre = 'bible' and regexp_matches(headings[1] || ' ' || heading, 'comment|translat|version|targum|tafsir|פי?רוש'),
                    {genre: 'bible translation or commentary', is_document: false},
                    {genre: sign.genre, is_document: sign.is_document}
                )
            ))),
            lambda sign: sign.is_document = coalesce(names_a_document(headings[1]), sign.is_document)
        )[1].genre,
        if(coalesce(names_a_document(headings[1]), names_a_document(headings[2])), 'other document', null)
    )
)[1]
