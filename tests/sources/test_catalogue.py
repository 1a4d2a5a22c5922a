import tarfile

import pytest

from genizah_mart.errors import GenizahError
from genizah_mart.mart.graph.models import load_audits
from genizah_mart.sources.tei import files
from tests.sources.tei_records import description, document, record, write_records
from tests.support import cli, raw_tables, rows

SIZES = [
    ({"width": "25.7 (1 leaf: 16.5)"}, (20, 25.7, 16.5)),
    ({"width": "24", "extent": "2 leaves (bifolium)."}, (20, 24, 12)),
    ({"height": "11,8"}, (11.8, 15, 15)),
    ({"height": "9.4."}, (9.4, 15, 15)),
    ({"height": "P1: 18.2"}, (18.2, 15, 15)),
    ({"height": ""}, (None, 15, 15)),
    ({"height": "245", "width": "180", "unit": "mm"}, (24.5, 18, 18)),
    ({"height": "", "width": "", "unit": "", "extent": "1 leaf, 245 x 180 mm"}, (24.5, 18, 18)),
    ({"height": "45", "width": "30", "unit": ""}, (None, None, None)),
]
LAYOUTS = [
    ("9 lines (recto); 12 lines (verso)", (12, 9, 12, 9, 12, 1)),
    ("17–20 lines", (18.5, None, None, 17, 20, 1)),
    ("various lines", (None, None, None, None, None, 1)),
    ("23 lines in two columns", (23, None, None, 23, 23, 2)),
    ("8 lines + marginalia (recto; verso is blank)", (8, 8, None, 8, 8, 1)),
]
PARTS = """<msIdentifier><idno>MS. Gen. 5</idno></msIdentifier>
<msContents><textLang>Aramaic</textLang></msContents>
<msPart><msIdentifier><altIdentifier><idno>MS. Gen. 5/1</idno></altIdentifier></msIdentifier>
  <physDesc><objectDesc><supportDesc material="perg"><extent>
    <dimensions type="written" unit="mm"><height>100</height><width>80</width></dimensions>
    <dimensions type="leaf" unit="mm"><height quantity="210"/><width min="140" max="150"/>
  </dimensions></extent></supportDesc><layoutDesc><layout writtenLines="20 22" columns="2"/>
  </layoutDesc></objectDesc></physDesc></msPart>
<msPart n="2"><msContents><summary>Joins with MS. Gen. 5/1.</summary></msContents></msPart>"""
PGP = """pgpid,shelfmark,description
1,"Moss. IV,14.2 + Bodl. MS heb. d 99/1","two
lines"
2,Bodl. MS Heb. d.99/1 + CUL Or.1080 J25,
3,T-S 12.1,
4,T-S 12.1 + ENA NS 77.? + Ms Harkavy,
"""


@pytest.fixture(scope="module")
def mart(tmp_path_factory):
    folder = tmp_path_factory.mktemp("catalogue")
    notes = ["Belongs with T-S 12.2.", "Associated manuscripts: T-S 12.2 T-S 12.3"]
    records = [
        *(record(f"T-S NS 1.{n}", **fields) for n, (fields, _) in enumerate(SIZES)),
        *(record(f"T-S NS 2.{n}", layout=layout) for n, (layout, _) in enumerate(LAYOUTS)),
        *(record(f"T-S NS 3.{n}") for n in range(40)),
        record("T-S 12.1", notes=notes),
        document(description("T-S 12.2"), namespace=""),
        record("T-S 12.3", summary="40 minute fragments, of which one belongs with T-S NS 3.1."),
        record("Mosseri IV.14.2"),
        record("Or.1080 J25", material="vellum"),
        document(PARTS),
        record("TS 12.1", notes=["Belongs with T-S NS 3.2."]),
        "<TEI>\n<cut",
    ]
    (folder / "pgp.csv").write_text(PGP)
    tei = write_records(folder / "tei", records)
    cli("refresh", "--tei", tei, "--pgp", folder / "pgp.csv", "--mart", folder / "mart.duckdb")
    return folder / "mart.duckdb"


def in_folder(mart, folder, columns):
    return rows(
        mart, f"select {columns} from fragments where folder = '{folder}' order by sort_key"
    )


def test_sizes(mart):
    found = in_folder(mart, "T-S NS 1", "height_cm, width_cm, leaf_width_cm")
    assert found == [size for _, size in SIZES]


def test_lines_and_columns(mart):
    columns = "n_lines, n_lines_recto, n_lines_verso, n_lines_min, n_lines_max, n_columns"
    assert in_folder(mart, "T-S NS 2", columns) == [counts for _, counts in LAYOUTS]


def test_each_part_of_a_record_is_a_fragment(mart):
    columns = "classmark, height_cm, width_cm, n_lines, n_columns, material, language"
    assert in_folder(mart, "MS GEN 5", columns) == [
        ("MS. Gen. 5/1", 21, 15, 21, 2, "vellum", "Aramaic"),
        ("MS. Gen. 5 part 2", None, None, None, None, None, "Aramaic"),
    ]


def test_joins_come_from_notes_summaries_and_pgp(mart):
    groups = rows(
        mart, "select list_sort(list(fragment_id)) from joins group by join_id order by 1"
    )
    assert groups == [
        (["Bodl. MS Heb. d.99.1", "Mosseri IV.14.2", "Or.1080 J25"],),
        (["MS GEN 5.1", "MS GEN 5.part.2"],),
        (["T-S 12.1", "T-S 12.2"],),
    ]


def test_bare_associations_and_bags_of_minute_fragments_are_uncertain(mart):
    found = rows(mart, "select fragment_id_1, fragment_id_2 from links where kind = 'uncertain'")
    assert sorted(found) == [("T-S 12.1", "T-S 12.3"), ("T-S 12.3", "T-S NS 3.1")]


@pytest.mark.parametrize(
    ("source", "line", "reason"),
    [
        ("tei", 2, "Duplicate classmark"),
        ("tei", 2, "not well-formed"),
        ("tei", 2, "no known unit"),
        ("pgp", 6, "Unresolved citation"),
    ],
)
def test_unused_input_is_reported(mart, source, line, reason):
    query = f"select source, line from rejected_rows where contains(reason, '{reason}')"
    assert rows(mart, query) == [(source, line)]


def test_rejected_rows_are_problems_each_once(mart):
    assert rows(mart, "select line from rejected_rows where source = 'pgp'") == [(6,)]


def conflicts(mart):
    (audit,) = (audit for audit in load_audits() if audit.name == "conflicting_joins")
    return rows(mart, audit.sql)


def test_a_join_of_paper_with_vellum_is_warned_of(mart):
    assert conflicts(mart) == [("Mosseri IV.14.2", "Or.1080 J25", "paper and vellum")]


@pytest.mark.parametrize("mode", ["w", "w:gz", "w:xz"])
def test_an_archive_reads_as_its_folder_does(tmp_path, mode):
    folder = write_records(tmp_path / "tei", [record(f"T-S 12.{n}") for n in range(9)])
    with tarfile.open(tmp_path / "tei.tar", mode) as archive:
        archive.add(folder, ".")
    packed, plain = (raw_tables("tei", path) for path in (tmp_path / "tei.tar", folder))
    assert packed["raw_records"].height == 9
    assert packed["raw_records"].equals(plain["raw_records"])

    data = (tmp_path / "tei.tar").read_bytes()
    (tmp_path / "tei.tar").write_bytes(data[: len(data) * 2 // 3 if mode != "w" else 2700])
    with pytest.raises(GenizahError, match="not a complete tar archive"):
        raw_tables("tei", tmp_path / "tei.tar")


@pytest.mark.parametrize(
    "doctype",
    [
        '<!DOCTYPE TEI [<!ENTITY outside SYSTEM "{folder}/text.txt">]>',
        '<!DOCTYPE TEI SYSTEM "{folder}/entities.dtd">',
        '<!DOCTYPE TEI [<!ENTITY % more SYSTEM "{folder}/entities.dtd"> %more;]>',
    ],
)
def test_external_entities_are_never_loaded(tmp_path, doctype):
    (tmp_path / "text.txt").write_text("loaded")
    (tmp_path / "entities.dtd").write_text('<!ENTITY outside "loaded">')
    body = description("T-S 12.1", title="&outside;")
    texts = [document(body, doctype=doctype.format(folder=tmp_path.as_uri())), record("T-S 12.2")]
    raw = raw_tables("tei", write_records(tmp_path / "tei", texts))
    assert raw["raw_record_fragments"]["classmark"].to_list() == ["T-S 12.2"]
    assert raw["raw_unreadable_rows"]["file"].to_list() == ["0000.xml"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("<a>" * 300 + "</a>" * 300, "depth"),
        ("<a>" + " " * 5000 + "</a>", "larger than"),
        ("<html/>", "no msDesc"),
        (record(""), "no usable classmark"),
    ],
    ids=["nested", "large", "not TEI", "nameless"],
)
def test_mostly_unreadable_input_is_refused(tmp_path, monkeypatch, text, reason):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 4000)
    with pytest.raises(GenizahError, match=rf"2 of the 3 .* 0000\.xml, line \d+: .*{reason}"):
        raw_tables("tei", write_records(tmp_path, [text, text, record("T-S 12.1")]))


def test_the_cambridge_catalogue(catalogue_mart):
    ((records, measured, with_lines),) = rows(
        catalogue_mart,
        "select count(*), count(height_cm), count(n_lines) from records where source = 'cambridge'",
    )
    assert records == 23_011
    assert measured > 19_500 and with_lines > 20_800
    query = """select count(*) from joins where fragment_id in (
        select fragment_id from record_fragments where starts_with(record_id, 'cambridge:')
    ) group by join_id"""
    sizes = [n for (n,) in rows(catalogue_mart, query)]
    assert sum(n > 1 for n in sizes) > 540
    assert max(sizes) < 30, "a misread citation has chained unrelated groups"
    assert rows(catalogue_mart, "select count(*) from rejected_rows where source = 'tei'") < [(40,)]
    about = rows(catalogue_mart, "select credit, licence from sources where name = 'cambridge'")
    assert about == [("Cambridge University Library", "CC BY-NC 3.0")]


def test_cambridges_years(catalogue_mart):
    dated = "select fragment_id, year_from, year_to from records natural join record_fragments"
    found = rows(catalogue_mart, f"{dated} where source = 'cambridge'")
    years = {fragment_id: (first, last) for fragment_id, first, last in found}
    assert years["L-G Misc.104"] == (968, 971)
    assert years["T-S 8J6.19"] == (1495, 1495)
    assert years["T-S 16.27"] == (1007, 1057)
    assert all((first or 0) <= (last or 1950) <= 1950 for first, last in years.values())


def test_cambridges_joins_in_unusual_words(catalogue_mart):
    query = "select fragment_id_1, fragment_id_2 from links where kind = 'join'"
    joins = set(rows(catalogue_mart, query))
    assert {("ENA 2804.20", "Mosseri Ia.16"), ("T-S D1.10", "T-S NS 287.29")} <= joins


def test_a_cataloguers_slip_is_among_the_few_conflicts(catalogue_mart):
    join_of = dict(rows(catalogue_mart, "select fragment_id, join_id from joins"))
    found = conflicts(catalogue_mart)
    assert join_of["L-G Talmud 2.45"] in {join_of[first] for first, *_ in found}
    assert len(found) < len(set(join_of.values())) / 100
