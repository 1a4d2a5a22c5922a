"""What one TEI description or part says, as typed fields with the original texts beside them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from genizah_mart.language.calendars import Years, spanning
from genizah_mart.language.dates import read_years, stated_years
from genizah_mart.language.languages import language_names
from genizah_mart.sources.tei.image_addresses import image_url, viewer_url
from genizah_mart.sources.tei.items import item_texts
from genizah_mart.sources.tei.makeup import prose, read_layouts, read_size
from genizah_mart.sources.tei.text import Element, Index, attribute, joined, local_name, name, text

_WANTED = {
    *("summary", "title", "textLang", "note", "name", "persName", "author", "head"),
    *("physDesc", "objectDesc", "supportDesc", "support", "extent", "condition"),
    *("dimensions", "height", "width", "measure", "layoutDesc", "layout"),
    *("origin", "origDate", "origPlace", "msItem", "p"),
}
_NOT_IN_THE_TEXT = {"dnr", "fmo"}  # Donors and former owners, in MARC's codes.
_ROLES = {"aut": "authors", "scr": "scribes", "scribe": "scribes"}
_PLACEHOLDER = "Temporary record."  # The Bodleian's, for leaves that nobody has described.
_UNDATED = Years(500, 1899)  # "6th-19th century" is Cambridge's way of saying so.
_MATERIAL = re.compile(r"\b(?:paper|vellum|parchment|papyrus|leather|cloth)\b", re.IGNORECASE)
_MATERIAL_THEN = re.compile(rf"{_MATERIAL.pattern} \(([^()]*)\)")
_DAMAGE = re.compile(
    r"injur|stain|obliterat|\btorn\b|damag|faded|illegible|mutilat|rubbed|worm|\b(?:holes?|cut)\b",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[,;](?![^()]{0,200}\))|(?<=[a-z]{5})\. ")
_DATED = re.compile(r"\b[Dd]ated\b[^.;]{0,60}$")


def index_of(element: Element) -> Index:
    """The elements that say something of `element` itself, and not of its parts."""
    index: Index = defaultdict(list)
    for section in element:
        if name(section) not in {"msIdentifier", "msPart", "msFrag", "additional"}:
            for found in section.iter():
                if (tag := local_name(found.tag)) in _WANTED:
                    index[tag].append(found)
    return index


def read_fields(index: Index) -> tuple[dict[str, Any], list[str]]:
    """The fields that a description gives, and why one that it states is missing.

    A size, layout or date is given as a whole.
    """
    titles = [title for title in index["title"] if name(title.getparent()) == "msItem"]
    texts = {
        "title": joined(titles or index["head"]),
        "description": joined(index["summary"], " "),
        "notes": joined(index["note"], "\n"),
        "language": _language(index["textLang"]),
        "material": attribute(index["supportDesc"], "material"),
        "support_text": joined(index["support"]),
        "extent_text": joined(index["extent"], without="dimensions"),
        "condition": joined(index["condition"]),
        "place": joined(index["origPlace"]),
        **_people(index),
    }
    fields = _make_up(prose(index)) | {key: value for key, value in texts.items() if value}
    size, height_text, width_text, problem = read_size(index)
    sizes = dict(zip(("height_cm", "width_cm", "stated_leaf_width_cm"), size, strict=True))
    sizes_and_texts = sizes | {"height_text": height_text, "width_text": width_text}
    for group in (sizes_and_texts, _layout(index), _dates(_origin_dates(index))):
        if any(group.values()):
            fields |= group
    return fields, [problem] if problem else []


def with_contents(fields: dict[str, Any], index: Index, terms: list[Element]) -> dict[str, Any]:
    """`fields` for leaves that are described item by item, where a note runs on from its title.

    `terms` are the entries of the volume's index that point at them.
    """
    items = [item for item in index["msItem"] if name(item.getparent()) != "msItem"]
    said = [fields.get("description"), *(words for item in items for words in item_texts(item))]
    titles = [title for item in items for title in item.iterchildren("{*}title")]
    loose = [note for note in index["note"] if next(note.iterancestors("{*}msItem"), None) is None]
    description = " ".join(words for words in said if words and words != _PLACEHOLDER)
    fields = fields | {
        "title": joined(titles) or fields.get("title"),
        "description": description or None,
        "notes": joined(loose, "\n"),
        "tags": joined(term for term in terms if term.find(".//{*}persName") is None),
    }
    named = defaultdict(list)
    for person in (person for term in terms for person in term.iter("{*}persName")):
        named[_ROLES.get(person.get("type", ""), "people")].append(person)
    for key, people in named.items():
        names = [*filter(None, map(text, people)), *filter(None, [fields.get(key)])]
        fields[key] = "; ".join(dict.fromkeys("; ".join(names).split("; "))) or None
    if "date_text" not in fields:
        fields |= _dates([date for item in items for date in _own_dates(item)])
    return fields


def read_pictures(root: Element) -> dict[str, Any]:
    """The first photograph, and the page of Cambridge's viewer that its name implies."""
    for surface in root.iter("{*}surface"):
        for graphic in surface.iter("{*}graphic"):
            address = graphic.get("url", "").strip()
            if picture := image_url(address):
                return {"image_url": picture, "viewer_url": viewer_url(address)}
    return {}


def _own_dates(item: Element) -> Iterator[Element]:
    """The dates that an item bears, and not those that it mentions."""
    for date in item.iter("{*}date"):
        previous = date.getprevious()
        before = date.getparent().text if previous is None else previous.tail
        if _DATED.search(" ".join((before or "").split())):
            yield date
            equivalent = date.getnext()
            if equivalent is not None and (date.tail or "").strip() == "=":
                yield equivalent


def _language(elements: list[Element]) -> str | None:
    if words := joined(elements):
        return words
    codes = (e.get(key, "").split() for key in ("mainLang", "otherLangs") for e in elements)
    return language_names(";".join(code for some in codes for code in some)) or None


def _make_up(paragraphs: list[Element]) -> dict[str, Any]:
    """From a physical description in prose, such as `Span. char.; 4to, vellum, much injured.`"""
    if not (words := joined(paragraphs, " ")):
        return {}
    marked = joined([found for p in paragraphs for found in p.iter("{*}material")]) or ""
    materials = set(_MATERIAL.findall(marked.lower()) or _MATERIAL.findall(words.lower()))
    clauses = _CLAUSE_END.split(_MATERIAL_THEN.sub(r"\1,", words))
    damage = [clause.strip(" .") for clause in clauses if _DAMAGE.search(clause)]
    fields = {
        "material": "mixed" if len(materials) > 1 else "".join(materials),
        "support_text": words,
        "condition": ", ".join(damage),
    }
    return {key: value for key, value in fields.items() if value}


def _layout(index: Index) -> dict[str, Any]:
    layout = read_layouts(index)
    words = index["layout"] or (prose(index) if any(layout) else [])
    return {
        "n_lines": layout.lines,
        "n_lines_recto": layout.recto,
        "n_lines_verso": layout.verso,
        "n_lines_min": layout.fewest,
        "n_lines_max": layout.most,
        "layout_text": joined(words, without="dimensions"),
        "n_columns": layout.columns,
    }


def _origin_dates(index: Index) -> list[Element]:
    dates = [d for origin in index["origin"] for d in origin.iter("{*}date", "{*}origDate")]
    return dates or index["origDate"] or [origin for origin in index["origin"] if origin.attrib]


def _dates(dates: list[Element]) -> dict[str, Any]:
    first, last = _span(tuple((text(date), tuple(date.items())) for date in dates))
    return {"year_from": first, "year_to": last, "date_text": joined(dates)}


@lru_cache(maxsize=2**12)
def _span(dates: tuple[tuple[str, tuple[tuple[str, str], ...]], ...]) -> Years:
    """From the words and attributes of dates, which a catalogue repeats."""
    stated = (_years(words, dict(attributes)) for words, attributes in dates)
    return spanning(years for years in stated if years != _UNDATED)


def _years(words: str, attributes: dict[str, str]) -> Years:
    def first(*keys: str) -> str | None:
        return next(filter(None, map(attributes.get, keys)), None)

    earliest = first("notBefore", "when", "from", "notBefore-iso", "when-iso")
    latest = first("notAfter", "when", "to", "notAfter-iso", "when-iso")
    years = stated_years(words, earliest, latest, first("calendar", "datingMethod"))
    if years == Years() and (method := first("datingMethod", "calendar")):
        ends = (attributes.get(f"{end}-custom", "") for end in ("when", "notBefore", "notAfter"))
        return spanning(read_years(end[:4], method) for end in ends)
    return years


def _people(index: Index) -> dict[str, str | None]:
    """Authors, scribes, and everyone else whom the text concerns. A library's dealer is not one."""
    roles: dict[str, list[Element]] = {"authors": [], "scribes": [], "people": []}
    for person in index["name"] + index["persName"]:
        parent = name(person.getparent())
        if parent in {"name", "acquisition"}:
            continue
        role = person.get("subtype") or person.get("role") or person.get("type")
        if role not in _NOT_IN_THE_TEXT:
            is_scribe = _ROLES.get(role) == "scribes"
            key = "scribes" if is_scribe else "authors" if parent == "author" else "people"
            roles[key].append(next(person.iterchildren("{*}persName"), person))
    roles["authors"] += [author for author in index["author"] if not len(author)]
    return {key: joined(people) for key, people in roles.items() if people}
