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
