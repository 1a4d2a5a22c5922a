"""Each cell of a mapped table is read rightly, or named in `rejected_rows`."""

import random

import polars as pl

import genizah_mart

NAMED = object()
SIZE, YEARS = ("height_cm", "width_cm"), ("year_from", "year_to")
ROMAN = {9: "ix", 10: "x", 11: "xi", 12: "xii", 13: "xiii", 14: "xiv", 15: "xv", 16: "xvi"}
FIELDS = {
    "dimensions": SIZE,
    "layout": ("n_lines",),
    "n_lines": ("n_lines",),
    "height": ("height_cm",),
    "date": YEARS,
    "material": ("material",),
    "bifolio": ("is_bifolio",),
    **{name: (name,) for name in ("title", "description", "language", "place", "authors")},
    **{name: (name,) for name in ("scribes", "people", "tags")},
}


def refreshed(folder, rows, name="mine.csv"):
    """Each row's record and the reason that it is listed for, by its number."""
    table = pl.DataFrame(rows, infer_schema_length=None)
    table = table.with_columns(classmark=pl.format("T-S 12.{}", pl.int_range(1, pl.len() + 1)))
    is_csv = name.endswith("csv")
    (table.write_csv if is_csv else table.write_parquet)(folder / name)
    mart = genizah_mart.open(folder / "mart.duckdb")
    mart.refresh(table=folder / name, unit="cm", columns={c: c for c in table.columns})
    return mart.sql(
        "select r.*, p.reason from records r left join rejected_rows p using (line) order by line"
    ).rows(named=True)


EXAMPLES = [
    ("layout", "20.0", 20),
    ("layout", "r: 20; v: 12", 20),
    ("layout", "20/12", 20),
    ("layout", "20 שורות", 20),
    ("layout", "recto 20, verso blank", 20),
    ("layout", "Columns: 1; lines: 16 (1r), 17 (1v); ruling method: 2-3 hyphens.", 17),
    ("layout", "20-Dec", NAMED),
    ("layout", "various", NAMED),
    ("n_lines", "20/12", 20),
    ("n_lines", "20-12", NAMED),
    ("date", "s. xi", (1000, 1099)),
    ("date", "XI", (1000, 1099)),
    ("date", "המאה ה-11", (1000, 1099)),
    ("date", "undated", (None, None)),
    ("date", "2024-11-12 00:00:00", NAMED),
    ("date", "Fatimid", NAMED),
    ("date", "1120/03/04 (fol. 3)", (1120, 1120)),
    ("date", "1445 Sel. (1133 CE)", (1133, 1133)),
    ("date", "1120 (a copy of a deed of 990)", NAMED),
    ("dimensions", "185 x 123 (140 x 90) mm", (18.5, 12.3)),
    ("dimensions", "quarto", NAMED),
    ("dimensions", "18 x 12 px", NAMED),
    ("height", "1 m 20 cm", NAMED),
    ("material", "Paper and parchment", "mixed"),
    ("material", "wood", NAMED),
]


def test_examples(tmp_path):
    records = refreshed(tmp_path, [{name: cell} for name, cell, _ in EXAMPLES])
    for (name, cell, meant), record in zip(EXAMPLES, records, strict=True):
        values = tuple(record[field] for field in FIELDS[name])
        if meant is NAMED:
            assert cell in record["reason"] and not any(values), cell
        else:
            assert values == (meant if type(meant) is tuple else (meant,)), cell
            assert record["reason"] is None, cell


def test_a_size_that_is_not_used_is_named(tmp_path):
    rows = [
        {"dimensions": "18 x 12 cm; 10 x 9 cm"},
        {"dimensions": "18 x 12 cm", "height": "25"},
        {"dimensions": "18 x 12 cm", "height": "18"},
    ]
    several, overruled, agreed = refreshed(tmp_path, rows)
    assert several["height_cm"] == 18 and "only the first" in several["reason"]
    assert overruled["height_cm"] == 25 and "overruled" in overruled["reason"]
    assert agreed["reason"] is None


def test_a_list_in_a_parquet_cell_is_kept(tmp_path):
    (record,) = refreshed(tmp_path, [{"people": ["A", "B"], "place": {"in": "Tyre"}}], "t.parquet")
    assert record["people"] == "A; B" and "Tyre" in record["place"]


def sizes(draw):
    h, w = draw.randint(100, 400), draw.randint(50, 99)
    x = draw.choice([" x ", "x", " × ", " X ", " by ", "*", " / ", ", ", " - "])
    aside = draw.choice(["", " (torn)", f" ({h - 30} x {w - 20})", f" [{h - 30} x {w - 20}]", "?"])
    unit = draw.choice([" mm", "mm", " mm.", " (mm)", " millimetres", ' מ"מ'])
    forms = [
        f"{h}{x}{w}{aside}{unit}",
        f"{h}{x}{w}{unit}{aside}",
        f"{h / 10}{x}{w / 10}",
        f"{h / 10}{x}{w / 10} cm".replace(".", ","),
        f"ca. {h}{unit}{x}{w}{unit}",
        f"W {w}{x}H {h}{unit}",
        f"{w} (w){x}{h} (h){unit}",
        f"{w}{unit} wide{x}{h}{unit} high",
        f"height: {h}{unit}; width: {w}{unit}",
        f"written area {h - 30}{x}{w - 20}{unit}; leaf {h}{x}{w}{unit}",
        f"2 leaves, {h}{x}{w}{unit}",
    ]
    return draw.choice(forms), (h / 10, w / 10)


def lines(draw):
    most, few = draw.randint(15, 40), draw.randint(1, 12)
    r, v = draw.sample([most, few], 2)
    gap, word = draw.choice(["; ", ", ", " / ", "/", " "]), draw.choice(["", " lines", " ll."])
    forms = [
        f"{most}.0",
        f"c. {most}{word}",
        f"{most - 2}-{most + 2}{word}",
        f"{r}{gap}{v}{word}",
        f"r: {r}{gap}v: {v}",
        f"recto {r}{word}{gap}verso {v}{word}",
        f"{r}{word} (recto){gap}{v}{word} (verso)",
        f"{r}r{gap}{v}v",
        f"1r: {r}{gap}1v: {v}",
        f"Lines: {r} (1r){gap}{v} (1v)",
        f"2 columns{gap}{most}{word}",
        f"{most}{word} in 2 cols",
        f"{most}{word}{gap}{few}{word} in the margin",
        f"{most}{word} (once {most + 9}{word})",
        f"{most}{word} (of {most + 9}?)",
    ]
    return draw.choice(forms), (most,)


def heights(draw):
    h = draw.randint(100, 400)
    forms = [
        f"{h} mm",
        f"{h / 10}",
        f"{h} ({h - 30}) mm",
        f"c. {h / 10} cm",
        f"{h // 10} cm {h % 10} mm",
    ]
    return draw.choice(forms), (h / 10,)


def dates(draw):
    year, c = draw.randint(900, 1500), draw.randint(9, 14)
    century, two = (c * 100 - 100, c * 100 - 1), (c * 100 - 100, c * 100 + 99)
    to = draw.choice(["-", "–", "/", " or ", " to ", ", ", " and ", " & "])
    forms = [
        *((form, (year, year)) for form in (f"{year}.0", f"3/4/{year}", f"{year}-04-03")),
        *((form, (year, year)) for form in (f"c. {year}", f"[{year}]", f"3 May {year} CE")),
        (f"{year}{to}{year + 20}", (year, year + 20)),
        *((f"{word}{year}", (year, None)) for word in ("after ", "not before ", "from ", ">")),
        *((f"{word}{year}", (None, year)) for word in ("before ", "not after ", "by ", "<")),
        *((form, century) for form in (f"s. {ROMAN[c]}", f"{c}th c.", f"C{c}", f"{c}. Jh.")),
        (f"s. {ROMAN[c]}{to}{ROMAN[c + 1]}", two),
        (f"{c}th{to}{c + 1}th century", two),
    ]
    return draw.choice(forms)


def words(draw):
    text = "".join(draw.choices("aZ9אب'=#,.(", k=draw.randint(1, 12))) + "q7"
    return text, (text,)


WRITERS = {
    "dimensions": sizes,
    "layout": lines,
    "n_lines": lines,
    "height": heights,
    "date": dates,
    "material": lambda draw: draw.choice([("Parchment", ("vellum",)), ("silk", ("silk",))]),
    "bifolio": lambda draw: draw.choice([("Yes", (True,)), ("0", (False,)), ("oui", (True,))]),
}


def test_no_cell_is_lost_or_misread_in_silence(tmp_path):
    draw = random.Random(1)
    names = [*WRITERS] * 400 + [*FIELDS] * 20
    cells = [(name, *WRITERS.get(name, words)(draw)) for name in names]
    records = refreshed(tmp_path, [{name: cell} for name, cell, _ in cells])
    silent = [
        (name, cell, meant, tuple(record[field] for field in FIELDS[name]))
        for (name, cell, meant), record in zip(cells, records, strict=True)
        if record["reason"] is None
    ]
    assert [row for row in silent if row[3] != row[2]] == []
    assert len(silent) > 0.6 * len(cells)
