"""TEI manuscript descriptions as records: typed fields, with the original texts beside them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from genizah_mart.sources.characters import plain
from genizah_mart.sources.dates import Years, read_years, spanning, stated_years
from genizah_mart.sources.image_addresses import image_url, viewer_url
from genizah_mart.sources.links import Passage
from genizah_mart.sources.raw import Fields
from genizah_mart.sources.tei_makeup import prose, read_layouts, read_size
from genizah_mart.sources.tei_text import Element, Index, attribute, joined, name, paragraphs, text


class Description(NamedTuple):
    """One described fragment.

    `joined_to` is, for an `msFrag`, the classmark of the first one in its manuscript.
    `problems` says why something that the record states is missing from `fields`.
    """

    line: int
    classmark: str
    fields: Fields
    passages: list[Passage]
    problems: list[str]
    joined_to: str | None = None


_PARTS = ("{*}msPart", "{*}msFrag")
_WANTED = [
    f"{{*}}{tag}"
    for tag in (
        *("summary", "title", "textLang", "note", "name", "persName", "author", "head"),
        *("physDesc", "objectDesc", "supportDesc", "support", "extent", "condition"),
        *("dimensions", "height", "width", "measure", "layoutDesc", "layout"),
        *("origin", "origDate", "origPlace"),
    )
]
_NOT_IN_THE_TEXT = {"dnr", "fmo"}  # Donors and former owners, in MARC's codes.
_UNDATED = Years(500, 1899)  # "6th-19th century" is Cambridge's way of saying so.
# What names a part only within its whole: "Part B", "fol. 3", "II", "2a".
_LABEL = re.compile(
    r"(?i:(?:part|pt|fragment|frag|piece|item|unit|lea(?:f|ves)|fol(?:io)?s?|ff?)(?![a-z]).*)"
    r"|[\W\d]*(?:[IVX]+|[ivx]+|[A-Za-z])?[\W\d]*[a-z]?"
)


def read_records(root: Element) -> Iterator[Description]:
    """A record for each `msDesc` under `root`, or for each of its parts if it has any."""
    descriptions = list(root.iter("{*}msDesc"))
    pictures = _pictures(root) if len(descriptions) == 1 else {}
    for description in descriptions:
        yield from _records(description, _own_classmark(description), Fields(**pictures))


def _records(element: Element, classmark: str, inherited: Fields) -> list[Description]:
    """A part takes from the whole each field that it does not give itself."""
    index: Index = defaultdict(list)
    for section in element:
        if name(section) not in {"msPart", "msFrag", "additional"}:
            for found in section.iter(*_WANTED):
                index[name(found)].append(found)
    own, problems = _fields(index)
    passages = [
        Passage(source, found.sourceline, words)
        for source in ("summary", "note")
        for found in index[source]
        if (words := "\n".join(paragraphs(found)))
    ]
    whole = Description(
        element.sourceline, classmark, inherited._replace(**own), passages, problems
    )
    parts = list(element.iterchildren(*_PARTS))
    return _parts(whole, parts) if parts else [whole]


def _parts(whole: Description, parts: list[Element]) -> list[Description]:
    """An `msPart` is merely bound with the others, but `msFrag`s are of one manuscript."""
    records: list[Description] = []
    first_fragment = None
    for number, part in enumerate(parts, 1):
        classmark = _part_classmark(part, whole.classmark, number)
        inherited = whole.fields
        is_fragment = name(part) == "msFrag"
        if is_fragment and classmark != whole.classmark:  # The photograph is of another shelf.
            inherited = inherited._replace(image_url=None, viewer_url=None)
        for record in _records(part, classmark, inherited):
            if is_fragment:
                first_fragment = first_fragment or record.classmark
            records.append(record._replace(joined_to=first_fragment) if is_fragment else record)
    several = len(records) > 1 and not first_fragment
    records[0].passages.extend(p._replace(is_about_several=several) for p in whole.passages)
    records[0].problems.extend(whole.problems)
    return records


def _own_classmark(element: Element) -> str:
    numbers = [
        number
        for identifier in element.iterchildren("{*}msIdentifier", "{*}altIdentifier")
        for number in identifier.iter("{*}idno")
    ]
    shelfmarks = [n for n in numbers if n.get("type", "").lower() in {"shelfmark", "classmark"}]
    return plain(joined((shelfmarks or numbers)[:1]) or "").strip()


def _part_classmark(part: Element, whole: str, number: int) -> str:
    """A part's own classmark, or else its label after the whole's."""
    own = _own_classmark(part)
    is_label = len(own) < 40 and _LABEL.fullmatch(own)
    if name(part) == "msFrag" and own:
        if not is_label:
            return own
        # A bare number is a classmark in the collection or library that is named beside it.
        keepers = (part.find(f"{{*}}msIdentifier/{{*}}{k}") for k in ("collection", "repository"))
        keeper = next((text(found) for found in keepers if found is not None), "")
        if keeper and re.search(r"\d\d|\d\W\d", own) and not re.match(r"[A-Za-z]{2}", own):
            return f"{keeper} {own}"
    if not whole:
        return own
    if own != whole and (own.startswith(whole) or (not is_label and re.match(r"[A-Z].*\d", own))):
        return own
    label = f"part {part.get('n', number)}" if own in {"", whole} else own
    return f"{whole} {label}"


def _fields(index: Index) -> tuple[dict[str, Any], list[str]]:
    """The fields that a description gives itself. A size, layout or date is given as a whole."""
    titles = [title for title in index["title"] if name(title.getparent()) == "msItem"]
    texts = {
        "title": joined(titles or index["head"]),
        "description": joined(index["summary"], " "),
        "notes": joined(index["note"], "\n"),
        "language": joined(index["textLang"]) or attribute(index["textLang"], "mainLang"),
        "material": attribute(index["supportDesc"], "material"),
        "support_text": joined(index["support"]) or joined(_materials(index)),
        "extent_text": joined(index["extent"], without="dimensions"),
        "condition": joined(index["condition"]),
        "place": joined(index["origPlace"]),
        **_people(index),
    }
    fields: dict[str, Any] = {key: value for key, value in texts.items() if value}
    size, height_text, width_text, problem = read_size(index)
    sizes = dict(zip(("height_cm", "width_cm", "stated_leaf_width_cm"), size, strict=True))
    sizes_and_texts = sizes | {"height_text": height_text, "width_text": width_text}
    for group in (sizes_and_texts, _layout(index), _date(index)):
        if any(group.values()):
            fields |= group
    return fields, [problem] if problem else []


def _materials(index: Index) -> list[Element]:
    return [found for p in prose(index) for found in p.iter("{*}material")]


def _layout(index: Index) -> dict[str, Any]:
    layout = read_layouts(index)
    words = index["layout"] or (prose(index) if any(layout) else [])
    fields = {
        "n_lines": layout.lines,
        "n_lines_recto": layout.recto,
        "n_lines_verso": layout.verso,
        "n_lines_min": layout.fewest,
        "n_lines_max": layout.most,
        "layout_text": joined(words, without="dimensions"),
    }
    return fields | {"n_columns": layout.columns}


def _date(index: Index) -> dict[str, Any]:
    dates = [d for origin in index["origin"] for d in origin.iter("{*}date", "{*}origDate")]
    dates = dates or index["origDate"] or [o for o in index["origin"] if o.attrib]
    first, last = spanning(years for years in map(_years, dates) if years != _UNDATED)
    return {"year_from": first, "year_to": last, "date_text": joined(dates)}


def _years(date: Element) -> Years:
    earliest = attribute([date], "notBefore", "when", "from", "notBefore-iso", "when-iso")
    latest = attribute([date], "notAfter", "when", "to", "notAfter-iso", "when-iso")
    years = stated_years(
        text(date), earliest, latest, attribute([date], "calendar", "datingMethod")
    )
    if years == Years() and (method := attribute([date], "datingMethod", "calendar")):
        ends = (date.get(f"{end}-custom", "") for end in ("when", "notBefore", "notAfter"))
        return spanning(read_years(end[:4], method) for end in ends)
    return years


def _people(index: Index) -> dict[str, str | None]:
    """Authors, scribes, and everyone else whom the text concerns."""
    roles: dict[str, list[Element]] = {"authors": [], "scribes": [], "people": []}
    for person in index["name"] + index["persName"]:
        parent = name(person.getparent())
        role = person.get("subtype") or person.get("role")
        if parent != "name" and role not in _NOT_IN_THE_TEXT:
            key = "scribes" if role == "scr" else "authors" if parent == "author" else "people"
            roles[key].append(next(person.iterchildren("{*}persName"), person))
    roles["authors"] += [author for author in index["author"] if not len(author)]
    return {key: joined(people) for key, people in roles.items()}


def _pictures(root: Element) -> dict[str, Any]:
    """The first photograph, and the page of Cambridge's viewer that its name implies."""
    for surface in root.iter("{*}surface"):
        for graphic in surface.iter("{*}graphic"):
            address = graphic.get("url", "").strip()
            if picture := image_url(address):
                return {"image_url": picture, "viewer_url": viewer_url(address)}
    return {}
