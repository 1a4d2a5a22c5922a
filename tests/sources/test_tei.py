"""What TEI's markup can say, and the ways in which it has been misread."""

import tarfile
from itertools import combinations

import pytest

from genizah_mart.errors import GenizahError
from genizah_mart.sources import registry
from genizah_mart.sources.tei.image_addresses import image_url
from tests.sources.tei_records import description, document, record, write_records
from tests.support import raw_tables

SIDE = "MS-TS-00012-00001-000-00001"
PICTURE = f"https://images.lib.cam.ac.uk/iiif/{SIDE}.jp2/full/!1000,1000/0/default.jpg"


def identifier(classmark):
    return f"<msIdentifier><idno>{classmark}</idno></msIdentifier>"


def note(text):
    return f"<msContents><msItem><note>{text}</note></msItem></msContents>"


def dimensions(height, width, attributes=""):
    sides = f"<height>{height}</height><width>{width}</width>"
    return f'<dimensions unit="cm" {attributes}>{sides}</dimensions>'


@pytest.fixture
def read(tmp_path):
    """The raw tables of T-S 12.1, described by some markup."""

    def read(markup, *others):
        texts = [document(identifier("T-S 12.1") + markup), *others]
        return raw_tables("tei", write_records(tmp_path / "tei", texts))

    return read


def links(raw):
    return set(raw["raw_links"].select("kind", "other_fragment_id").iter_rows())


def reasons(raw):
    return " ".join([*raw["raw_problems"]["reason"], *raw["raw_unreadable_rows"]["reason"]])


@pytest.mark.parametrize(
    ("markup", "items"),
    [
        ("Belongs with<lb/>T-S NS 9.15.", [15]),
        ("Belongs with T-S NS 9.15<lb/>12 lines lost.", [15]),
        ('Be-<lb break="no"/>longs with T-S NS 9.1\n<lb break="no"/>5.', [15]),
        ("<p>Probably ruled</p><p>Belongs with T-S NS 9.15</p><p>12 lines lost.</p>", [15]),
        ("Belongs with \u200eT\u2011S NS \u200f9.1\u200e5\u200e.", [15]),
        ("Belongs\u200bwith T-S NS ٩.١\u200b٥", [15]),
        ("Belongs with T-S NS 9.<hi>1</hi><supplied>5</supplied><del>7</del>", [15]),
        ("Belongs with T-S NS 9.<choice><sic>51</sic><corr>15</corr></choice>", [15]),
        ("Belongs with <ref>T-S NS 9.1</ref><ref>T-S NS 9.5</ref>", [1, 5]),
        ("Belongs with:<list><item>T-S NS 9.1</item> <item>T-S NS 9.5</item></list>", [1, 5]),
        ("Belongs with\u200eT-S NS 9.15", [15]),
        ("Belongs with T-S NS 9.1-9.3.", [1, 2, 3]),
    ],
)
def test_markup_and_invisible_marks_change_no_join(read, markup, items):
    assert links(read(note(markup))) == {("join", f"T-S NS 9.{item}") for item in items}


def test_breaks_part_words(read):
    raw = read("<msContents><summary><p>Letter</p><p>Tyre<lb/>Joshua</p></summary></msContents>")
    assert raw["raw_records"]["description"].item() == "Letter Tyre Joshua"


LEAF = dimensions(18, 12)


@pytest.mark.parametrize(
    "markup",
    [
        *(
            dimensions(30, 25, f'type="{kind}"') + LEAF
            for kind in ("box", "binding", "pricked", "writtenArea", "unheard-of")
        ),
        f"<bindingDesc><binding><p>{dimensions(30, 25)}</p></binding></bindingDesc>{LEAF}",
        f"<layoutDesc><layout><p>{dimensions(9, 7)}</p></layout></layoutDesc>{LEAF}",
        f"<extent>Written area: {dimensions(9, 7)}; leaf: {LEAF}</extent>",
        '<dimensions type="leaf"/>' + dimensions("", "") + LEAF,
        "<layout>" + dimensions(18, 12, 'type="folio"') + "</layout>",
        '<extent><height unit="mm">180</height><width unit="mm">120</width></extent>',
        "<extent><height>180</height> x <width>120</width> mm.</extent>",
        '<extent><measure type="leafSize" unit="mm">180 x 120</measure></extent>',
        '<dimensions unit="cm"><dim type="height">18</dim><dim type="width">12</dim></dimensions>',
        '<dimensions unit="mm">180 x 120</dimensions>',
        "<p>Paper, text block 90 x 70 mm, leaf 180 x 120 mm.</p>",
        '<dimensions unit="mm"><height quantity="180">18</height><width>120</width></dimensions>',
    ],
)
def test_the_size_is_the_leafs(read, markup):
    records = read(f"<physDesc>{markup}</physDesc>")["raw_records"]
    assert records.select("height_cm", "width_cm").row(0) == (18, 12)


def test_an_unreadable_length_costs_only_itself(read):
    raw = read(f"<physDesc>{dimensions('see note 3', 12)}</physDesc>")
    assert raw["raw_records"].select("height_cm", "width_cm").row(0) == (None, 12)
    assert "'see note 3' cannot be read" in reasons(raw)


def test_every_layout_counts(read):
    layouts = '<layout>10 lines</layout><layout writtenLines="20 22" columns="2"/>'
    records = read(f"<physDesc><layoutDesc>{layouts}</layoutDesc></physDesc>")["raw_records"]
    assert records.select("n_lines_min", "n_lines_max", "n_columns").row(0) == (10, 22, 2)


@pytest.mark.parametrize(
    ("markup", "years"),
    [
        (
            '<date notBefore="0500-01-01" notAfter="1899-12-31">6th-19th century</date>',
            (None, None),
        ),
        ('<origDate when="1221"/><origDate when="1218"/>', (1218, 1221)),
        ('<origDate calendar="#Hebrew-Seleucid" when="1445">1445</origDate>', (1133, 1134)),
        ('<origDate datingMethod="#hijri" when-custom="0430-02"/>', (1038, 1039)),
    ],
)
def test_years(read, markup, years):
    records = read(f"<history><origin>{markup}</origin></history>")["raw_records"]
    assert records.select("year_from", "year_to").row(0) == years


def test_fragments_of_one_manuscript_join_under_their_own_classmarks(read):
    parts = [f"<msFrag>{identifier(c)}</msFrag>" for c in ("T-S 12.1", "Or.1080.1.2", "Add.3430")]
    parts += [
        "<msFrag><msIdentifier><collection>ENA</collection><idno>2.3</idno></msIdentifier></msFrag>",
        f"<msFrag>{identifier('Fragment 2')}</msFrag>",
    ]
    raw = read(note("Belongs with T-S 12.9.") + "".join(parts), record("Add.3430", title="Own"))
    others = {"Or.1080 1.2", "Add.3430", "ENA 2.3", "T-S 12.1.2"}
    assert set(raw["raw_record_fragments"]["fragment_id"]) == {"T-S 12.1", *others}
    pairs = raw["raw_links"].select("fragment_id", "other_fragment_id", "kind").rows()
    everyone = sorted({"T-S 12.1", "T-S 12.9", *others})
    assert sorted(pairs) == [(*pair, "join") for pair in combinations(everyone, 2)]


def test_what_is_said_of_the_whole_is_one_record_of_all_its_fragments(read):
    own = "<msContents><summary>The top.</summary></msContents>"
    parts = (
        f"<msFrag>{identifier('T-S 12.1')}{own}</msFrag><msFrag>{identifier('T-S 12.2')}</msFrag>"
    )
    whole = f"<msContents><summary>A deed.</summary></msContents><physDesc>{LEAF}</physDesc>"
    raw = read(whole + parts, record("T-S 12.2", summary="Described apart."))
    members = raw["raw_record_fragments"].group_by("record_key").agg("fragment_id")
    found = raw["raw_records"].join(members, on="record_key", maintain_order="left")
    assert found.select("description", "height_cm", "fragment_id").rows() == [
        ("A deed.", 18, ["T-S 12.1", "T-S 12.2"]),
        ("The top.", None, ["T-S 12.1"]),
        (None, None, ["T-S 12.2"]),
        ("Described apart.", 20, ["T-S 12.2"]),
    ]


def test_parts_of_a_volume_do_not_join_and_its_own_links_are_reported(read):
    raw = read(note("Belongs with T-S 12.9.") + "<msPart/><msPart/>")
    assert links(raw) == set()
    assert "a volume in parts" in reasons(raw)


@pytest.mark.parametrize(
    ("cited", "reason"),
    [
        ("T-S NS 9.2-150", "more than 100 members"),
        ("T-S NS 9.1-99999999", "more than 100 members"),
        ("T-S NS 9.50-40", "does not run forwards"),
        ("T-S NS 9.50-10.2", "does not run forwards"),
    ],
)
def test_a_range_that_cannot_be_written_out_is_reported(tmp_path, cited, reason):
    (tmp_path / "pgp.csv").write_text(f"pgpid,shelfmark\n1,{cited}\n2,T-S 12.1-2\n3,T-S 12.1\n")
    tei = write_records(tmp_path, [record("T-S 12.1", notes=[f"Joins with {cited}, T-S 12.3."])])
    for kind, path, partner in ("tei", tei, "T-S 12.3"), ("pgp", tmp_path / "pgp.csv", "T-S 12.2"):
        raw = raw_tables(kind, path)
        assert links(raw) == {("join", partner)}
        assert raw["raw_problems"]["reason"].str.contains(reason).to_list() == [True]


@pytest.mark.parametrize("header", [b"", b"cut", b"x" * 2048], ids=["none", "cut", "damaged"])
def test_an_archive_that_ends_between_members_is_refused(tmp_path, header):
    folder = write_records(tmp_path / "tei", [record(f"T-S 12.{n}") for n in range(4)])
    path = tmp_path / "tei.tar"
    with tarfile.open(path, "w") as archive:
        archive.add(folder, ".")
    with tarfile.open(path) as archive:
        offset = archive.getmembers()[3].offset
    path.write_bytes(path.read_bytes()[:offset] + header)
    with pytest.raises(GenizahError, match="not a complete tar archive"):
        raw_tables("tei", path)


@pytest.mark.parametrize(
    ("n_ranges", "reason"), [(11, "More than 1,000 links"), (9000, "more than 100,000 characters")]
)
def test_a_description_dense_in_citations_is_refused(read, n_ranges, reason):
    cited = ", ".join(f"T-S NS {n + 1}.1-99" for n in range(n_ranges))
    raw = read(note(f"Belongs with {cited}."), record("T-S 12.2"))
    assert links(raw) == set()
    assert reason in reasons(raw)


def test_too_many_links_in_all_stop_the_refresh(read, monkeypatch):
    monkeypatch.setattr(registry, "MAX_LINKS", 50)
    with pytest.raises(GenizahError, match=r"0000\.xml, line 3: .* more than 50 links"):
        read(note("Belongs with T-S NS 9.1-99."))


@pytest.mark.parametrize(
    "address", [SIDE, f"http://cudl.lib.cam.ac.uk/content/images/{SIDE}.jpg", PICTURE]
)
def test_cambridges_photographs_are_addressed_through_iiif(tmp_path, address):
    facsimile = f'<facsimile><surface><graphic url="{address}"/></surface></facsimile></TEI>'
    text = document(description("T-S 12.1")).replace("</TEI>", facsimile)
    records = raw_tables("tei", write_records(tmp_path, [text]))["raw_records"]
    viewer = "https://cudl.lib.cam.ac.uk/view/MS-TS-00012-00001"
    assert records.select("image_url", "viewer_url").row(0) == (PICTURE, viewer)


def test_other_photographs_keep_their_address():
    assert image_url(f"https://example.org/{SIDE}.jpg") == f"https://example.org/{SIDE}.jpg"
    assert image_url("scans/1.jpg") is None
