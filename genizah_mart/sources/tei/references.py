"""The links that the parts of volumes state, in the Bodleian's wording and by its references.

A link joins all the folios that its sentence speaks of with all that it cites: those that are
named, or else those of the item or part.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from genizah_mart.sources.classmarks import normalise
from genizah_mart.sources.links import (
    MAX_LINKS_OF_ONE,
    MAX_PAIRS_OF_LIST,
    MAX_SENTENCE_LENGTH,
    TOO_MANY,
    Passage,
    Speaker,
    each_line_once,
    is_mention,
    stated_links,
)
from genizah_mart.sources.raw import Link, Problem
from genizah_mart.sources.statements import MENTION
from genizah_mart.sources.tei.folios import FOLIO_LIST, FolioError, listed_folios
from genizah_mart.sources.tei.volumes import (
    CLOSE,
    OPEN,
    WORDS,
    Key,
    Prose,
    VolumePart,
    key,
    label_keys,
    unmarked,
)


class Part(NamedTuple):
    """A part, with the ids of its folios, or its own id if it names none."""

    leaves: VolumePart
    fragment_ids: list[str]

    def ids(self, folios: list[str]) -> list[str]:
        """The ids of some of its folios, or its own if it has none."""
        ids = dict(zip(self.leaves.folios, self.fragment_ids, strict=False))
        return [ids[folio] for folio in folios] or self.fragment_ids


class _CitedPlace(NamedTuple):
    part: Part
    fragment_ids: list[str]


_MOST_PAIRS = 100_000  # Of folios, in one part's links.
_NO = r"(?:[Nn]os?\. ?)"
_REFERENCE = re.compile(
    rf"{_NO}?{OPEN}(?P<target>[^{WORDS}]*){WORDS}(?P<words>[^{CLOSE}]*){CLOSE}"
    rf"(?:,? (?P<leaf>{FOLIO_LIST}))?"
    rf"|\b{_NO}(?P<number>\d{{4}})\b(?:,? (?P<entry>{FOLIO_LIST}|\d{{1,3}}\b))?"
    rf"|\b{_NO}(?P<sibling>\d{{1,3}})(?= (?:of|in) this volume|,? (?:above|below))"
    rf"|\b(?P<folios>{FOLIO_LIST})(?! of | in )"
)
_SENTENCE_END = re.compile(
    rf"(?<!\b[A-Za-z]\.)(?<!MS\.)(?<!\b[Nn]o\.)(?<![Nn]os\.)(?<![Cc]f\.)(?<=[.!?]) (?=[A-Z])"
    rf"(?![^{OPEN}{CLOSE}]{{0,80}}{CLOSE})(?!Heb\.|Rabb\.|Syr\. [a-g]\.)|\n"
)
_PIECE = r"(?:parts?|fragments?|lea(?:f|ves)|portion)"
_WORDINGS = {
    "scribe": r"\bsame (?:hand|handwriting|writing|scribe|copyist) as(?: in| that of)?",
    "uncertain": r"\bof the same (?:treatise|work|text|commentary) as(?: in)?|\bconnected with",
    "join": (
        r"\b(?:of|from|to) the same (?:(?:MS\.|manuscript|copy|codex|book|scroll|roll) )?as(?: in)?"
        rf"|\b(?<!latter )(?<!first )(?<!last ){_PIECE} of(?: to)?|\bbelong(?:s|ing)? (?:to|with)"
        r"|\bcontinuation of|\bcontinue[ds] (?:on|in)|\bjoins?(?: with)?"
        rf"|\b(?:missing {_PIECE}|(?:ends|beginnings) of the lines)\b.{{0,60}} (?:is|are)"
        r"(?: to be found)? in|\bfits? in between .{1,40} of"
    ),
}
_BEFORE = {kind: re.compile(rf"(?i:{words})(?: the)? $") for kind, words in _WORDINGS.items()}
_HAND_AFTER = re.compile(r",? which (?:is|are) (?:by|in) the same hand")
_LIST_GOES_ON = re.compile(
    r"(?:(?: (?:of|in) this volume|,? (?:above|below))?[,;]? (?:and |& )?(?:also )?)"
)
_HEDGE = re.compile(
    r"(?i)\b(?:perhaps|probabl[ey]|possibl[ey]|apparently|seems?|appears?|may|might)\b|\?"
)
_NEGATION = re.compile(r"(?i)(?:\b(?:not|cannot|never|no longer|wrongly)|n[’']t)\b(?: \w+){0,4} ?$")
_UNKNOWN = "Unresolved citation: it names no one part or folio in this catalogue."


class CitedParts:
    """The parts of a catalogue's volumes, by all that they are cited by."""

    def __init__(self, parts: Iterable[Part]) -> None:
        self._by_key: dict[Key, Part] = {}
        self._by_folio: dict[str, Part] = {}
        self._numbered: dict[str, Key] = {}
        self._volumes: dict[Key, str] = {}
        self._n_parts: Counter[str] = Counter()
        for part in parts:
            volume = part.leaves.volume
            names = [volume.key + label for label in label_keys(part.leaves.label)]
            for name in filter(None, (*names, key(part.leaves.xml_id))):
                self._by_key.setdefault(name, part)
            for id_ in part.fragment_ids:
                self._by_folio.setdefault(id_, part)
            self._n_parts.update(part.fragment_ids)
            self._numbered[volume.number or ""] = volume.key
            self._volumes[volume.key] = volume.classmark
        self._whole = {normalise(classmark) for classmark in self._volumes.values()}

    def anchor(self, part: Part) -> str:
        """The folio that stands for a part."""
        return self._place(part, []).fragment_ids[0]

    def links(self, part: Part, speaker: Speaker) -> list[Link | Problem]:
        """What a part says of other parts, and of any other library's fragments."""
        stated: dict[object, list[Link] | list[Problem]] = {}
        mentions: list[Link | Problem] = []
        n_pairs = 0
        for prose in part.leaves.prose:
            if not re.search(rf"\d|{OPEN}", prose.text):
                continue
            own = self._place(part, prose.folios).fragment_ids
            for rows in self._stated(part, speaker._replace(fragment_id=own[0]), own, prose):
                if rows and is_mention(rows[0]):
                    mentions += rows[: max(0, MAX_PAIRS_OF_LIST - len(mentions))]
                    continue
                # The same link in other words adds nothing.
                said = tuple(row[3:6] if isinstance(row, Link) else row for row in rows)
                n_pairs += len(stated.setdefault(said, rows))
                if len(stated) > MAX_LINKS_OF_ONE or n_pairs > _MOST_PAIRS:
                    return [Problem(speaker.kind, speaker.file, prose.line, TOO_MANY, own[0])]
        return each_line_once([row for rows in stated.values() for row in rows]) + mentions

    def _stated(
        self, part: Part, speaker: Speaker, own: list[str], prose: Prose
    ) -> Iterator[list[Link] | list[Problem]]:
        """The rows of each citation."""
        file = speaker.file
        is_read = is_cited = False
        for kind, reference, sentence in _statements(prose.text):
            is_read, is_cited = is_read or kind != MENTION, True
            words = unmarked(sentence)[:MAX_SENTENCE_LENGTH]
            subject = re.match(FOLIO_LIST, words) and self._folios(part.leaves.volume.key, words)
            citing = subject.fragment_ids if subject and subject.part is part else own
            for place in self._meant(reference, part):
                if place and place.part is not part:
                    cited = [id_ for id_ in place.fragment_ids if id_ not in part.fragment_ids]
                    pairs = _pairs(citing, cited)
                    yield [Link(prose.source, file, prose.line, *p, kind, words) for p in pairs]
                # Folios may be a printed Talmud's.
                elif not (place or reference["folios"] or kind == MENTION):
                    yield [Problem(speaker.kind, file, prose.line, _UNKNOWN, words)]
        for row in stated_links(speaker, [Passage(prose.source, prose.line, unmarked(prose.text))]):
            if not isinstance(row, Link):
                yield [] if is_read else [row]
            elif (other := row.other_fragment_id) not in part.fragment_ids and not (
                (is_cited if is_mention(row) else is_read)
                and (other in self._by_folio or other in self._whole)
            ):
                yield [row._replace(fragment_id=id_) for id_ in own]

    def _place(self, part: Part, folios: list[str]) -> _CitedPlace:
        """A folio that two parts share would chain their joins, so it counts only if alone."""
        ids = part.ids(folios)
        return _CitedPlace(part, [id_ for id_ in ids if self._n_parts[id_] == 1] or ids[:1])

    def _meant(self, reference: re.Match[str], citing: Part) -> list[_CitedPlace | None]:
        if reference["target"] is None:
            return [self._unmarked(reference, citing)]
        targets = [key(target.rpartition("#")[2]) for target in reference["target"].split("|")]
        places = list(map(self._target, targets))
        volume = places[0].part.leaves.volume.key if places[0] else targets[0]
        named = self._folios(volume, f"{reference['words']} {reference['leaf']}")
        return [named or places[0], *places[1:]]

    def _unmarked(self, reference: re.Match[str], citing: Part) -> _CitedPlace | None:
        volume = citing.leaves.volume.key
        if reference["folios"]:
            return self._folios(volume, reference["folios"])
        if reference["sibling"]:
            return self._target(volume + key(reference["sibling"]))
        if (numbered := self._numbered.get(reference["number"])) is None:
            return None
        entry = reference["entry"] or ""
        if entry[:1].isalpha():
            return self._folios(numbered, entry)
        return self._target(numbered + key(entry))

    def _target(self, target: Key) -> _CitedPlace | None:
        """The part whose name opens `target`, at the item that the rest names."""
        for n in range(min(len(target), 20), 0, -1):
            if part := self._by_key.get(target[:n]):
                return self._place(part, part.leaves.items.get(target[n:], []))
        return None

    def _folios(self, volume: Key, words: str) -> _CitedPlace | None:
        """The folios that `words` list, as far as they are of the first one's part."""
        with suppress(FolioError):
            folios = listed_folios(words) if volume in self._volumes else []
            ids = [normalise(f"{self._volumes[volume]}/{folio}") for folio in folios]
            if ids and (part := self._by_folio.get(ids[0])):
                return _CitedPlace(part, [id_ for id_ in ids if id_ in part.fragment_ids])
        return None


def _pairs(citing: list[str], cited: list[str]) -> Iterable[tuple[str, str]]:
    """Each with each, or of very many, enough pairs to name them all."""
    if len(citing) * len(cited) <= MAX_PAIRS_OF_LIST:
        return product(citing, cited)
    return [*product(citing, [max(cited)]), *product(citing[:1], sorted(cited)[:-1])]


def _statements(prose: str) -> Iterator[tuple[str, re.Match[str], str]]:
    """Each reference, with the kind of link and its sentence."""
    if not _REFERENCE.search(prose):
        return
    for sentence in _SENTENCE_END.split(prose):
        kind, start = None, 0
        for reference in _REFERENCE.finditer(sentence):
            before = sentence[max(0, reference.start() - 160) : reference.start()]
            if not (kind and _LIST_GOES_ON.fullmatch(sentence, start, reference.start())):
                kind = _kind(unmarked(before))
            start = reference.end()
            after = sentence[start : start + 80]
            if _HAND_AFTER.match(after):
                yield "scribe", reference, sentence
            if kind:
                is_doubted = kind == "join" and re.match(r" ?\(?\?| or ", after)
                yield "uncertain" if is_doubted else kind, reference, sentence
            elif not reference["folios"]:
                yield MENTION, reference, sentence


def _kind(before: str) -> str | None:
    """A doubted join is uncertain, but a doubted hand stays a scribe link, as in `statements`."""
    for kind, wording in _BEFORE.items():
        if cue := wording.search(before):
            clause = re.split(r"[;:]| but ", before[: cue.start()])[-1]
            if _NEGATION.search(clause):
                return "denial" if kind == "join" else None
            return "uncertain" if kind == "join" and _HEDGE.search(clause) else kind
    return None
