"""TEI manuscript descriptions as records, each with the fragments that it covers.

A description covers one classmark. A part of a volume covers its folios, where it names them. What
is said of a manuscript in `msFrag`s covers them all.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from genizah_mart.language.characters import plain
from genizah_mart.sources.classmarks import MAX_CLASSMARK_LENGTH, library
from genizah_mart.sources.links import Passage
from genizah_mart.sources.raw import Fields
from genizah_mart.sources.tei.fields import index_of, read_fields, read_pictures, with_contents
from genizah_mart.sources.tei.folios import FolioError, part_folios, photographed_folios
from genizah_mart.sources.tei.header import page_url
from genizah_mart.sources.tei.items import FolioText, folio_texts
from genizah_mart.sources.tei.text import Element, Index, joined, name, paragraphs, text
from genizah_mart.sources.tei.volumes import VolumePart, index_terms, read_leaves, read_volume


class Description(NamedTuple):
    """What is said under one classmark, which is a part's own for `leaves`.

    `problems` says why something that the record states is missing from `fields`.
    `fragments` are the classmarks of its `msFrag`s, and `within` that of an `msFrag`'s manuscript.
    `folio_texts` share out the description, where its items speak of different folios.
    """

    line: int
    classmark: str
    fields: Fields
    passages: list[Passage]
    problems: list[str]
    leaves: VolumePart | None = None
    fragments: tuple[str, ...] = ()
    within: str | None = None
    folio_texts: tuple[FolioText, ...] = ()


MAX_RECORD_LENGTH = 100_000

# What is said of a volume's contents, or counts its leaves, is not true of each part.
_OF_THE_WHOLE = {"title", "description", "notes", "extent_text", "people"}
_PICTURES = ("image_url", "viewer_url")
_NO_FOLIOS = "The part names no folios, so it is kept under its own label. Give its item a locus."
# What names a part only within its whole: "Part B", "fol. 3", "II", "2a".
_LABEL = re.compile(
    r"(?i:(?:part|pt|fragment|frag|piece|item|unit|lea(?:f|ves)|fol(?:io)?s?|ff?)(?![a-z]).*)"
    r"|[\W\d]*(?:[IVX]+|[ivx]+|[A-Za-z])?[\W\d]*[a-z]?"
)


def read_records(root: Element) -> Iterator[Description]:
    """The records of each `msDesc` under `root`."""
    descriptions = list(root.iter("{*}msDesc"))
    pictures = read_pictures(root) if len(descriptions) == 1 else {}
    for description in descriptions:
        yield from _records(description, _own_classmark(description), pictures)


def _records(element: Element, classmark: str, inherited: dict[str, Any]) -> list[Description]:
    index = index_of(element)
    own, problems = read_fields(index)
    fields = inherited | own
    whole = Description(element.sourceline, classmark, Fields(**fields), _passages(index), problems)
    parts = [child for child in element if name(child) in {"msPart", "msFrag"}]
    if any(name(part) == "msFrag" for part in parts):
        return _fragments(whole, parts)
    if not parts:
        is_volume = name(element) == "msDesc" and _is_cited_by_folio(classmark)
        return [_undivided(element, whole, index, fields) if is_volume else whole]
    shared = {key: value for key, value in fields.items() if key not in _OF_THE_WHOLE}
    if shared.get("material") == "mixed":
        del shared["material"]
        shared.pop("support_text", None)
    records = _parts(element, classmark, parts, shared)
    records[0].passages.extend(p._replace(is_about_several=len(parts) > 1) for p in whole.passages)
    records[0].problems.extend(whole.problems)
    return records


def _passages(index: Index) -> list[Passage]:
    return [
        Passage(source, found.sourceline, words)
        for source in ("summary", "note")
        for found in index[source]
        if (words := "\n".join(paragraphs(found)))
    ]


def _fragments(whole: Description, parts: list[Element]) -> list[Description]:
    """The whole's record, which was written knowing the join, and each fragment's own."""
    pictures = {key: getattr(whole.fields, key) for key in _PICTURES}
    records: list[Description] = []
    bound: list[Description] = []
    for number, part in enumerate(parts, 1):
        classmark = _part_classmark(part, whole.classmark, number)
        found = _records(part, classmark, pictures if classmark == whole.classmark else {})
        (records if name(part) == "msFrag" else bound).extend(found)
    fragments = dict.fromkeys(c for r in records for c in r.fragments or [r.classmark] if c)
    whole = whole._replace(
        classmark=whole.classmark or next(iter(fragments), ""),
        fields=whole.fields._replace(image_url=None, viewer_url=None),
        fragments=tuple(fragments),
    )
    return [whole, *(record._replace(within=whole.classmark) for record in records), *bound]


def _parts(
    element: Element, classmark: str, parts: list[Element], shared: dict[str, Any]
) -> list[Description]:
    """Parts are merely bound together. Each takes from the whole the make-up that it lacks."""
    classmarks = [_part_classmark(part, classmark, n) for n, part in enumerate(parts, 1)]
    if name(element) != "msDesc" or not _is_foliated_through(classmark, parts, classmarks):
        return [
            r for p, own in zip(parts, classmarks, strict=True) for r in _records(p, own, shared)
        ]
    volume = read_volume(element, classmark)
    units = list(_innermost(parts, classmark))
    labels = [own.removeprefix(classmark) for _, own in units]
    terms = index_terms(element, volume, labels)
    unshared = {*_PICTURES, "support_text", "condition"}
    shared = {key: value for key, value in shared.items() if key not in unshared}
    records = []
    for (part, own), label in zip(units, labels, strict=True):
        index = index_of(part)
        fields, problems = read_fields(index)
        folios = _folios(part, problems)
        if not folios:  # Its own classmark would be taken for a folio's.
            own = f"{classmark} part {re.sub(r'(?i)^[ /.,]*(part )?', '', label)}"
            problems = problems or [_NO_FOLIOS]
        record = Description(part.sourceline, own, Fields(), [], problems)
        fields = shared | with_contents(fields, index, terms[label])
        records.append(_on_leaves(part, record, fields, read_leaves(part, volume, label, folios)))
    return records


def _innermost(parts: list[Element], whole: str) -> Iterator[tuple[Element, str]]:
    """Each part with its classmark. One that has parts of its own counts if it has contents too."""
    for number, part in enumerate(parts, 1):
        own = _part_classmark(part, whole, number)
        inner = part.findall("{*}msPart")
        if not inner or part.find("{*}msContents") is not None:
            yield part, own
        yield from _innermost(inner, own)


def _undivided(
    element: Element, whole: Description, index: Index, fields: dict[str, Any]
) -> Description:
    """A volume that is all one manuscript."""
    folios = _folios(element, whole.problems)
    root = element.getroottree().getroot()
    if not folios and len(list(islice(root.iter("{*}msDesc"), 2))) == 1:
        folios = photographed_folios(root)
    volume = read_volume(element, whole.classmark)
    fields = with_contents(fields, index, index_terms(element, volume, [""])[""])
    return _on_leaves(element, whole, fields, read_leaves(element, volume, "", folios))


def _on_leaves(
    element: Element, record: Description, fields: dict[str, Any], leaves: VolumePart
) -> Description:
    if url := page_url(element):
        fields = fields | {"url": url, "viewer_url": url}
    description = fields.get("description") or ""
    # A longer record is refused, so sharing it out would be wasted.
    texts = folio_texts(element, leaves.folios, description[:MAX_RECORD_LENGTH])
    return record._replace(
        fields=Fields(**fields), passages=[], leaves=leaves, folio_texts=tuple(texts)
    )


def _folios(part: Element, problems: list[str]) -> list[str]:
    try:
        return part_folios(part)
    except FolioError as error:
        problems.append(str(error))
        return []


def _is_cited_by_folio(classmark: str) -> bool:
    """Whether it is a whole volume in the Bodleian, where a number after it means a folio."""
    return (
        bool(re.search(r"(?<![a-zA-Z])[a-g][. ]{0,2}\d+[*\s]*(?:\(\w\))?$", classmark))
        and library(classmark[:MAX_CLASSMARK_LENGTH]) == "Oxford"
    )


def _is_foliated_through(whole: str, parts: list[Element], classmarks: list[str]) -> bool:
    """Whether the parts share the volume's classmark and its foliation."""
    if not whole or not all(own.startswith(whole) for own in classmarks):
        return False
    starts = [folios[0] for part in parts if (folios := _folios(part, []))]
    if _is_cited_by_folio(whole):
        return bool(starts) or any(part.find(".//{*}locus") is not None for part in parts)
    return len(starts) == len(parts) and starts.count("1") < 2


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
