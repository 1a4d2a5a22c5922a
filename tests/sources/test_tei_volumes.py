"""Bound volumes, described part by part and cited by folio, as in the Bodleian's catalogue."""

import csv
import datetime
import random
import tarfile
from collections import defaultdict

import polars as pl
import pytest

from genizah_mart.settings import Source
from genizah_mart.sources.classmarks import normalise
from genizah_mart.sources.registry import read_source
from tests.sources.tei_records import NAMESPACE, write_records
from tests.support import raw_tables

HEB = "Bodl. MS Heb. "


def part(label, first, last=None, *, note="", make_up="", words="", volume="d. 900"):
    locus = f'<locus from="{first}" to="{last or first}">{words}</locus>' if first else ""
    return f"""<msPart xml:id="p{volume[0]}{label}"><msIdentifier><altIdentifier>
      <idno>MS. Heb. {volume}/{label}</idno></altIdentifier></msIdentifier>
      <msContents><msItem>{locus}<title>Hymn {label}</title><note>{note}</note>
        <textLang mainLang="he" otherLangs="jrb und"/></msItem></msContents>
      <physDesc><p>{make_up}</p></physDesc>
      <history><acquisition>From <persName>A. Dealer</persName>, <date when="1901"/>.</acquisition>
      </history></msPart>"""


def volume(body, mark="d. 900", number=9001, publisher="Bodleian Library", terms="", rights=""):
    xml_id = "MS_Heb_" + mark.replace(". ", "_").replace("*", "-star")
    return f"""<TEI{NAMESPACE} xml:id="volume_7"><teiHeader><fileDesc>
      <publicationStmt><publisher>{publisher}</publisher>{rights}</publicationStmt>
      <sourceDesc><msDesc xml:id="{xml_id}"><msIdentifier><idno>MS. Heb. {mark}</idno>
      </msIdentifier><additional><source>Neubauer and Cowley, <ref>No. {number}</ref></source>
      </additional>{body}</msDesc></sourceDesc></fileDesc>
      <profileDesc><keywords>{terms}</keywords></profileDesc>
      <revisionDesc><change when="2011-06-01"/><change when="2016-02-03"/></revisionDesc>
      </teiHeader></TEI>"""


def undivided(last):
    return f'<msContents><msItem><locus from="1a" to="{last}b"/></msItem></msContents>'


@pytest.fixture
def read(tmp_path):
    return lambda *texts: raw_tables("tei", write_records(tmp_path / "tei", texts))


def covered(raw):
    members = raw["raw_record_fragments"].group_by("record_key", maintain_order=True)
    ids = members.agg(pl.col("fragment_id").str.strip_prefix(HEB))
    return ids["fragment_id"].to_list()


@pytest.mark.parametrize(
    ("first", "last", "words", "folios"),
    [
        ("7a", "9b", "Fol. 7", ["7", "8", "9"]),
        ("7r", "7v", "", ["7"]),
        ("7a", "7b", "Ff. 7-8", ["7", "8"]),
        ("7a", "9b", "Fols. 7, 9", ["7", "9"]),
        ("7a", "7b", "Fol. 6", ["7"]),
        ("7(bis)a", "8b", "", ["7", "8"]),
        ("7*a", "8b", "", ["7*", "8"]),
    ],
)
def test_a_part_covers_its_folios(read, first, last, words, folios):
    raw = read(volume(part(2, first, last, words=words)))
    assert covered(raw) == [[f"d.900.{folio}" for folio in folios]]
    assert raw["raw_links"].is_empty()


def test_every_folio_is_in_the_parts_that_span_it(read):
    draw, spans, last = random.Random(0), [], 1
    for _ in range(40):  # One part may start on the leaf where another ends.
        first = last + draw.randrange(2)
        spans.append((first, last := first + draw.randrange(6)))
    raw = read(volume("".join(part(n, f"{a}b", f"{b}a") for n, (a, b) in enumerate(spans, 1))))
    assert covered(raw) == [[f"d.900.{n}" for n in range(a, b + 1)] for a, b in spans]


def test_a_starred_volume_is_another(read):
    raw = read(volume(undivided(2), "f. 900*"), volume(undivided(1), "f. 900"))
    assert covered(raw) == [["f.900*.1", "f.900*.2"], ["f.900.1"]]


@pytest.mark.parametrize(
    ("first", "last", "reason"),
    [("", "", "names no folios"), ("9a", "3b", "run backwards"), ("1a", "9999b", "more than")],
)
def test_a_part_without_usable_folios_displaces_none(read, first, last, reason):
    raw = read(volume(part(1, "1a", "2b") + part(2, first, last)))
    assert covered(raw) == [["d.900.1", "d.900.2"], ["d.900.part.2"]]
    assert reason in raw["raw_problems"]["reason"].item()


def test_a_lettered_part_is_found_under_its_letter(read):
    raw = read(volume(part("A", "1a", "2b") + part("B", "3a")))
    assert (f"{HEB}d.900.b", f"{HEB}d.900.3", "part") in raw["raw_aliases"].rows()


def test_parts_with_a_foliation_each_keep_their_classmarks(read):
    parts = volume(part(1, "1r", "4v") + part(2, "1r", "2v")).replace("MS. Heb. d.", "Codex")
    assert covered(read(parts)) == [["CODEX 900.1"], ["CODEX 900.2"]]


def test_a_part_is_read_from_its_prose_and_the_index(read):
    whole = "<msContents><summary>Sundry.</summary></msContents><physDesc><p>Ff. 9.</p></physDesc>"
    make_up = (
        "Span. char.; <material>vellum</material> (torn), 10 1/2 x 7 1/4 in., 2 coll., 21 lines."
    )
    note = 'for a wedding, dated <date when="1100">1100 A.D.</date>'
    terms = """<term><ref target="#MS_Heb_d_900_01">Liturgy.</ref></term>
      <term><ref target="#MS_Heb_d_900_01_a"><persName type="aut">Yannai</persName></ref></term>
      <term><ref target="#MS_Heb_d_900_10">Letters.</ref></term>"""
    parts = part(1, "4a", note=note, make_up=make_up) + part(2, "5a", make_up="Paper, 5 in. wide.")
    first, second = read(volume(whole + parts, terms=terms))["raw_records"].to_dicts()
    expected = {
        "title": "Hymn 1",
        "description": "Hymn 1 for a wedding, dated 1100 A.D.",
        "language": "Hebrew; Judaeo-Arabic",
        "material": "vellum",
        "condition": "torn",
        "height_cm": 26.67,
        "width_cm": 18.415,
        "n_lines": 21,
        "n_columns": 2,
        "year_from": 1100,
        "authors": "Yannai",
        "people": None,
        "tags": "Liturgy.",
        "url": "https://genizah.bodleian.ox.ac.uk/catalog/volume_7#pd1",
    }
    assert {key: first[key] for key in expected} == expected
    fields = ("material", "height_cm", "width_cm", "description", "year_from")
    assert [second[key] for key in fields] == ["paper", None, 12.7, "Hymn 2.", None]


def ref(target, words="No. 9002, 1"):
    return f'<ref target="{target}">{words}</ref>'


ONE, TWO = ref("MS_Heb_e_800_01"), ref("MS_Heb_e_800_02", "2")
# Folio 12 is in both parts, and would chain their joins.
FIRST, SECOND, NEXT = ["e.800.10", "e.800.11"], ["e.800.13", "e.800.14"], ["d.900.5", "d.900.6"]


def each(kind, cited):
    return {f"{kind} {folio} {other}" for folio in (1, 2, 3) for other in cited}


@pytest.mark.parametrize(
    ("note", "links"),
    [
        (f"Part of the same MS. as {ONE}.", each("join", FIRST)),
        (f"Part of {ONE} and {TWO}; cf. No. 9001, 2.", each("join", FIRST + SECOND)),
        (
            f"Part of {ref('MS_Heb_e_800_01 MS_Heb_e_800_02', '9002 1, 2')}.",
            each("join", FIRST + SECOND),
        ),
        ("Continuation of No. 9002, 2.", each("join", SECOND)),
        ("Fol. 2 is part of No. 9002 fol. 11.", {"join 2 e.800.11"}),
        ("Part of the same manuscript as MS. Heb. e. 800, fols. 10-11.", each("join", FIRST)),
        (f"Belonging to {ref('#pd2', 'the next')}.", each("join", NEXT)),
        ("Part of no. 2, below. Joins with T-S 12.5.", each("join", [*NEXT, "T-S 12.5"])),
        (f"Perhaps part of {ONE}.", each("uncertain", FIRST)),
        (f"Part of {ONE}?", each("uncertain", FIRST)),
        (f"Part of the same treatise as {ONE}.", each("uncertain", FIRST)),
        (f"Not part of the same MS. as {ONE}.", each("denial", FIRST)),
        ("By the same hand as fol. 6.", each("scribe", ["d.900.6"])),
        (f"Not the same hand as {ONE}.", set()),
        (f"See {ONE}. Identical with {TWO}.", set()),
        ("Continued on fol. 3. Then part of No. 2, a hymn.", set()),
    ],
)
def test_stated_links(read, note, links):
    others = part(1, "10a", "12a", volume="e. 800") + part(2, "12b", "14b", volume="e. 800")
    raw = read(
        volume(part(1, "1a", "3b", note=note) + part(2, "5a", "6b")), volume(others, "e. 800", 9002)
    )
    found = raw["raw_links"].select("kind", "fragment_id", "other_fragment_id").rows()
    short = [" ".join(link).replace(f"{HEB}d.900.", "", 1).replace(HEB, "") for link in found]
    assert sorted(link for link in short if "mention" not in link) == sorted(links)
    assert raw["raw_problems"].is_empty()


def test_a_bare_reference_is_a_mention(read):
    cited = volume(part(1, "10a", volume="e. 800"), "e. 800", 9002)
    raw = read(volume(part(1, "1a", note=f"Cf. {ONE} and No. 9003, 1.")), cited)
    assert raw["raw_links"]["kind", "other_fragment_id"].rows() == [("mention", f"{HEB}e.800.10")]
    assert raw["raw_problems"].is_empty()


def test_a_reference_to_nothing_is_reported(read):
    raw = read(volume(part(1, "1a", note=f"Part of {ONE}.")))
    assert raw["raw_problems"]["content"].to_list() == ["Part of No. 9002, 1."]


def test_a_repositorys_drafts_and_lists_are_not_read(tmp_path):
    top = tmp_path / "repository-master"
    write_records(top / "working" / "old", [volume(undivided(1), "d. 1"), "<cut", "<cut"])
    write_records(top / "collections", [volume(undivided(1))])
    write_records(top, ["<TEI><listPerson/></TEI>"])
    with tarfile.open(tmp_path / "master.tar.gz", "w:gz") as archive:
        for name in ("working", "0000.xml", "collections"):
            archive.add(top / name, f"{top.name}/{name}")
    for path in (tmp_path / "master.tar.gz", top):
        raw = raw_tables("tei", path)
        assert covered(raw) == [["d.900.1"]]
        assert raw["raw_unreadable_rows"].is_empty()
    assert covered(raw_tables("tei", write_records(tmp_path / "own/working", [volume("")]).parent))


RIGHTS = """<availability xml:id="imageRights"><p>All rights reserved.</p></availability>
<availability><licence>Under a Creative Commons Attribution-ShareAlike 4.0 licence.</licence>
</availability>"""


@pytest.mark.parametrize(
    ("publisher", "expected"),
    [
        ("Bodleian Library", ("oxford", "Bodleian Libraries", True)),
        ("A Scholar", (None, "A Scholar", False)),
        ("Cambridge University Library", (None, "Cambridge University Library", False)),
    ],
)
def test_only_a_librarys_own_catalogue_is_public(tmp_path, publisher, expected):
    write_records(tmp_path, [volume(part(1, "1a"), publisher=publisher, rights=RIGHTS)])
    about = read_source(Source(kind="tei", path=tmp_path)).about
    assert (about.name, about.credit, about.is_public) == expected
    assert (about.licence, about.date) == ("CC BY-SA 4.0", datetime.date(2016, 2, 3))


@pytest.fixture(scope="module")
def oxford(public_data):
    return raw_tables("tei", public_data / "oxford" / "genizah-mss.tar.xz")


def test_the_bodleians_make_up(oxford):
    parts = oxford["raw_records"].filter(pl.col("record_key").str.contains("(part", literal=True))
    assert parts.height == 3714
    assert parts["material"].count() >= 3458
    assert parts.drop_nulls(["height_cm", "width_cm"]).height == 692
    assert oxford["raw_unreadable_rows"].height + oxford["raw_problems"].height < 5


def test_folios_lie_in_the_parts_that_princetons_list_gives(oxford, public_data):
    pages = defaultdict(set)
    members = oxford["raw_record_fragments"].join(oxford["raw_records"], on="record_key")
    for id_, url in members.select("fragment_id", "url").rows():
        pages[id_].add(url)
    with (public_data / "iiif" / "pgp-bodleian-manifests.csv").open(encoding="utf-8") as file:
        agrees = [row["url"] in pages[normalise(row["shelfmark"])] for row in csv.DictReader(file)]
    assert sum(agrees) > 0.99 * len(agrees)


def test_the_bodleians_joins(oxford):
    joins = oxford["raw_links"].filter(kind="join").select("fragment_id", "other_fragment_id")
    pairs = set(joins.rows())
    assert (f"{HEB}b.13.12", f"{HEB}e.73.42") in pairs
    assert len(pairs) > 60
