"""What a record or an edition shows to be left of a sheet: its top, its bottom, a side, or all."""

import polars as pl

_PIECE = r"(?:part|half|portion|section|piece|fragment|corner|third|quarter|strip|lines|side)s?"
_SIDE = r"(?:right|left)(?:[ -]hand)?"
_HEIGHT = "(?:(?:top|upper|bottom|lower)[ -])?"
_KEPT = r"(?:is|are|has been) (?:preserved|extant)|remains?|survives?"
_LOST = r"(?:is|are|has been|have been) (?:missing|lost|wanting|(?:torn|cut) (?:off|away))"
_OF_IT = r"(?: of the (?:letter|document|text|page|sheet|leaf|deed|lines))?"
# Where a description begins, or begins on a side, or says what kind of piece it has.
_OPENS = r"(?:^|[.:;(] ?|fragment (?:from|of) |only )(?:(?:the|a|an|only|small|large|torn) )*"
# More of one sentence. The "b." of a name does not end it.
_MORE = r"(?:[^.;]| (?:b|bt|r|c|ca)\.)*"
_PLACES = {
    "top": "top|upper|beginning|opening|first lines",
    "bottom": "bottom|lower|end|last lines|conclusion",
    "right": f"{_HEIGHT}right(?:[ -]hand)?",
    "left": f"{_HEIGHT}left(?:[ -]hand)?",
}
_OPPOSITE = {"top": "bottom", "bottom": "top", "right": "left", "left": "right"}
_SAYS = {
    "is_piece": (
        rf"^{_MORE}\b(?:fragment\w*|part of|piece of|scrap|strip|incomplete)\b|\. fragment\b"
    ),
    "is_whole": (
        r"(?:^|[.,] |\b(?:letter|document|text|page) is |\b(?:almost|nearly) )complete"
        r"(?:[.,;]| but\b| (?:letter|note|document|deed|contract)\b)|fully preserved"
    ),
    "is_addressed": (
        rf"\b(?:letter|note|petition)\b(?: \S+){{0,3}} (?:from|by) {_MORE} to "
        r"|\baddress (?:is )?(?:on|appears|in)\b|\b(?:with|verso:) (?:the |an )?address\b"
    ),
    "is_register": r"\b(?:notebook|register|ledger|record book|pinqas|bifoli\w+)\b",
    "is_signed": r"\b(?:signed|witnessed) by\b|\bwitnesses:|\bsignatures of\b",
}

# A line is broken at an end that has a bracket or dots, or whose bracket is never closed.
_GAP = r"[\[\]…]|\. ?\."
_BROKEN_START = rf"(?m)^[^\p{{L}}\n]*(?:{_GAP})|^[^\[\n]*\]"
_BROKEN_END = rf"(?m)(?:{_GAP})[^\p{{L}}\n]*$|\[[^\]\n]*$"
_OPENING = (
    "בשם|בשמך|בשמ רח|בש רח|כתאבי|מעשה ש|שהדותא|למא כאן|נקול נחן|אטאל אללה|بسم الله|كتابي|اطال الله"
)
_CLOSING = "ושלום|ואלסלאם|ושלומ[וךה]|שריר וקיי?ם|ישע (?:רב|יקרב)|والسلام|الحمد لله|حسبنا الله"
# So many lines at the top or the bottom are searched for a formula.
_N_OUTER_LINES = 3

_MONTHS = "January February March April May June July August September October November December"
_HEDGED = r"(?i)infer|possibl|probabl|perhaps|\bca?\.|\?"


def read_extents(descriptions: pl.Series) -> pl.DataFrame:
    """Whether each says that an edge is kept or lost (`keeps_top`, `lacks_left`), and `_SAYS`."""
    patterns = dict(_SAYS)
    for edge, words in _PLACES.items():
        part = rf"(?:{words})(?:[ -]{_SIDE})?(?:[ -]{_PIECE})?"
        patterns[f"lost_{edge}"] = (
            rf"\b{part}{_OF_IT}(?: and (?:the )?\w+)* {_LOST}"
            rf"|\b(?:missing|lacking|without) (?:the |its )(?:{words})\b"
        )
        patterns[f"only_{edge}"] = (
            rf"{_OPENS}(?:{_SIDE} )?{part}(?: of (?:an?|the|recto|what)\b| only|\)| (?:{_KEPT}))"
        )
    text = pl.lit(descriptions).fill_null("").str.to_lowercase()
    said = pl.select(
        text.str.contains(pattern.replace(r"\b", r"(?-u:\b)")).alias(name)
        for name, pattern in patterns.items()
    )
    # "The end of one deed. The beginning of another" says nothing of the sheet.
    keeps = {
        edge: pl.col(f"only_{edge}") & ~pl.col(f"lost_{edge}") & ~pl.col(f"only_{opposite}")
        for edge, opposite in _OPPOSITE.items()
    }
    return said.select(
        *_SAYS,
        **{f"keeps_{edge}": kept for edge, kept in keeps.items()},
        **{f"lacks_{edge}": pl.col(f"lost_{edge}") | keeps[_OPPOSITE[edge]] for edge in keeps},
    )


def read_edges(texts: pl.Series) -> pl.DataFrame:
    """For each side of an edition: its lines, the share of them broken at each end, its formulas.

    Lines run from the right, so one that is broken at its start has lost its `right`.
    """
    text = pl.lit(texts).str.replace_all(r"\[\[|\]\]", "").str.strip_chars()
    n_lines = text.str.count_matches(r"(?m)^[^\n]*\S")
    lines = text.str.split("\n")
    top, bottom = (
        part.list.join("\n").str.replace_all(r"\[[^\]\n]*\]", "…")
        for part in (lines.list.head(_N_OUTER_LINES), lines.list.tail(_N_OUTER_LINES))
    )
    return pl.select(
        n_lines=n_lines,
        right=text.str.count_matches(_BROKEN_START) / n_lines,
        left=text.str.count_matches(_BROKEN_END) / n_lines,
        top=top.str.count_matches(rf"(?m)^.*(?:{_GAP})") / _N_OUTER_LINES,
        bottom=bottom.str.count_matches(rf"(?m)^.*(?:{_GAP})") / _N_OUTER_LINES,
        opens=top.str.contains(_OPENING),
        closes=bottom.str.contains(_CLOSING),
    )


def exact_months(records: pl.DataFrame) -> pl.DataFrame:
    """The `first` and `last` month, counted from year 0, of the records dated to a year or less.

    It reads `date_text`, `description`, `year_from` and `year_to`. A bare year may be one out.
    """
    names = _MONTHS.split()
    stated = pl.col("date_text").str.extract_all(r"\b\d{4}-(?:0[1-9]|1[0-2])-|\b\d{4}-0[1-9]\b")
    worded = (
        pl.concat_str("date_text", "description", separator=" ", ignore_nulls=True)
        .str.extract_groups(rf"(?<month>{'|'.join(names)}) (?:\d\d?,? )?(?<year>\d{{3,4}})")
        .struct
    )
    year, first, last = worded["year"].cast(pl.Int32), pl.col("year_from"), pl.col("year_to")
    month = worded["month"].replace_strict(names, range(12), return_dtype=pl.Int32)
    in_words = pl.when(year.is_between(first, last)).then(12 * year + month)
    is_plain = ~pl.col("date_text").str.contains(_HEDGED).fill_null(False)
    ends = {"first": (0, 12 * first - 6), "last": (-1, 12 * last + 17)}
    months = {}
    for name, (place, of_year) in ends.items():
        iso = stated.list.get(place, null_on_oob=True).str
        in_figures = 12 * iso.head(4).cast(pl.Int32) + iso.slice(5, 2).cast(pl.Int32) - 1
        months[name] = pl.coalesce(in_figures, in_words, pl.when(is_plain).then(of_year))
    exact = records.with_row_index().filter(last - first <= 1).select("index", **months)
    rows = records.with_row_index().select("index")
    return rows.join(exact, "index", "left", maintain_order="left").drop("index")
