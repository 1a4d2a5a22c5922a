"""What a sentence of PGP's says about other fragments.

PGP's editors think aloud, and cite far more fragments for comparison than as joins. So a list of
fragments counts only where known wording governs it, and makes a join only if nothing in the
sentence doubts it.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from genizah_mart.sources.classmarks.citations import Citation, find_citations
from genizah_mart.sources.statements import HEDGE, NEGATION, OBJECT, PIECE, WHOLE, Sentence

_PGPID = re.compile(r"\bPGP ?ID:? ?#?(\d{1,9})\b", re.IGNORECASE)
_OWN_PGPID = re.compile(r"[rv]?[ \t]*\(?[ \t]*")
# Between the members of a list stand only sides, asides, commas and "and".
_LIST_GAP = re.compile(r"[rv]?\)?(?: ?\([^()]{0,60}\))?[ \t]*[,+]?[ \t]*(?:(?:and/or|and|or|&) +)?")
# "Belongs with X and most likely with Y" doubts Y alone.
_AND_PERHAPS = re.compile(
    r",? and (?:(?:most|very) )?(?:likely|possibly|probably|perhaps|potentially)(?: also)?"
    r"(?: with| as| to)? "
)
_REACH = 130

_WHOLE = rf"(?:original |court |legal )?(?:{OBJECT}|{WHOLE}\b)"
_HAND = r"same (?:\(?[\w-]+\)? )?(?:hand(?:writing)?|scribe|writer|copyist)\b"
_JOIN = r"\bjoin(?:s|ed|ing)?\b(?! suggestion)"
_SAME_WHOLE = rf"\b(?:(?:{PIECE}|folios?|pages?) of|from|to) the same {_WHOLE}"
_FILLER = (
    r"(?:(?:the |a )?(?:neighbou?ring |adjacent )?(?:fragments?|shelfmarks?|recto|verso|cluster)"
    r"(?: of)? )?"
)
_PLACE = r"(?:top|bottom|upper|lower|left|right|first|second|other|missing)"


def _before(*alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{'|'.join(alternatives)}) {_FILLER}$", re.IGNORECASE)


def _after(*alternatives: str) -> re.Pattern[str]:
    """Wording whose subject is the list, and which names no other fragment as its object."""
    verb = r"is|are|may|might|could|appears?|seems?|looks?|all|also|likely|probably|possibly"
    return re.compile(
        rf"(?: ?\([^()]*\))?,? (?:(?:{verb})\b[^.;:()]{{0,70}}?)?(?:{'|'.join(alternatives)})"
        r"(?! (?:with|to|as)\b(?! this| each))",
        re.IGNORECASE,
    )


_WORDING = {
    "join": (
        _before(
            rf"{_JOIN}(?: directly| indirectly| up)?(?: with| to|(?: \([^()]*\))?\)?:)",
            r"(?:^|\b(?:it|this|also|may|might|probably|likely|possibly) )joins?",
            r"\bbelong(?:s|ing)? (?:together )?with:?",
            rf"(?:{_SAME_WHOLE}|(?:^|\(|(?:like|possibly|probably) (?:the )?)same {_WHOLE})"
            r"(?: as\)?(?: in)?|:)",
            r"\b(?:continuation of|continuous with|continue[sd] (?:directly )?(?:in|on|onto))",
            rf"\b(?:is|be)(?: \w+ly)? (?:the (?:{_PLACE}(?:[ -]\w+)? {PIECE}|top|bottom|end"
            r"|beginning)|part) of",
        ),
        _after(_JOIN, r"\bbelong together", _SAME_WHOLE, rf"\b{PIECE} of this (?:same )?{_WHOLE}"),
    ),
    "scribe": (
        _before(
            rf"\b{_HAND}(?:,? (?:and|\(and)[^.;:]{{0,50}}?)?"
            r"(?: as\)?(?: in| that of)?(?: \(but [^()]*\))?|:| at|(?: who| that)?(?: also)?"
            r" (?:wrote|reused)(?: also)?)",
            rf"\b{_HAND} \(and [^()]*\)",
        ),
        _after(rf"\b{_HAND}(?! wrote| who| reused)"),
    ),
}
# "See also X (same writer, same addressee)", and "X, written by the same scribe".
_SCRIBE_ASIDE = re.compile(
    rf"(?: \(|, )(?:\w+ly )?(?:written )?(?:(?:in|by) )?(?:the )?{_HAND}(?! as| who)", re.IGNORECASE
)
# "Same hand as X; may be an indirect join."
_AFTERTHOUGHT = re.compile(rf"[^.]{{0,70}}?{_JOIN}(?! (?:with|to|by|identified)\b|:)", re.I)
# Another copy of the text, or a scholar's note that is filed under the wrong classmark.
_NO_PIECE = re.compile(
    r"\b(?:cop(?:y|ies)|drafts?|versions?|duplicates?)\b[^.;]*\bsame\b"
    r"|\b(?:cards?|transcriptions?|descriptions?|metadata|images?|photo\w*|editions?)\b.*\bbelong",
    re.IGNORECASE,
)
_DOUBT = re.compile(
    r"\?|\bor\b|\b(?:potential|almost|looks?|unclear|clear|certain\w*|seemingly|if|surmise|once"
    r"|lists?(?= (?:this|it|via))|listed|according|understood|understands|but|though|however"
    r"|candidates?|should|would|must|evidently|propos\w+|assum\w+|used to)\b",
    re.IGNORECASE,
)
_RETRACTION = re.compile(r"\b(?:false|mistaken(?:ly)?|erroneous(?:ly)?|incorrect(?:ly)?)\b", re.I)
_ONLY_NOT_ADJACENT = re.compile(r"\b(?:direct(?:ly)?|continuous|contiguous|clearly|same)\b", re.I)


class _CitedList(NamedTuple):
    start: int
    end: int
    fragment_ids: list[str]


def pgp_statements(
    sentence: Sentence, own: set[str], documents: Mapping[str, list[str]]
) -> Iterator[tuple[str, str]]:
    """The kind and the other fragment of each link that the document of `own` states.

    `documents` gives the fragments of each PGPID.
    """
    if not (lists := _lists(sentence, documents)):
        return
    edges = [0, *(edge for each in lists for edge in each[:2]), len(sentence.text)]
    gaps = [
        re.sub(r"\s+", " ", sentence.text[start:end])
        for start, end in zip(edges[::2], edges[1::2], strict=True)
    ]
    doubts = [found.start() for words in (HEDGE, _DOUBT) if (found := words.search(sentence.text))]
    kinds: list[str] = []
    for index, listed in enumerate(lists):
        before, after = gaps[index][-_REACH:], gaps[index + 1][:_REACH].removeprefix(")")
        others = [id_ for id_ in listed.fragment_ids if id_ not in own]
        has_own = len(others) < len(listed.fragment_ids)
        # In "X joins with Y", the subject may be a third fragment.
        is_of_another = (
            index > 0
            and own.isdisjoint(lists[index - 1].fragment_ids)
            and not re.search(r"[;.]|\b(?:this|and|but)\b", before, re.IGNORECASE)
        )
        if not _AND_PERHAPS.fullmatch(before):
            kinds = list(_kinds("" if is_of_another else before, after, has_own))
        reach = listed.end if _AND_PERHAPS.fullmatch(after) else len(sentence.text)
        is_doubted = bool(doubts) and min(doubts) < reach
        for kind in kinds:
            sure = "uncertain" if kind == "join" and is_doubted else kind
            yield from ((sure, id_) for id_ in others)


def _lists(sentence: Sentence, documents: Mapping[str, list[str]]) -> list[_CitedList]:
    """The lists of classmarks and PGPIDs. A PGPID just after a classmark only repeats it."""
    text = sentence.text
    cited = [(*each[:3], False) for run in sentence.citations for each in _parted(text, run)]
    cited += [(*each.span(), documents.get(each[1], []), True) for each in _PGPID.finditer(text)]
    lists: list[_CitedList] = []
    for start, end, ids, is_pgpid in sorted(cited):
        if lists and is_pgpid and _OWN_PGPID.fullmatch(text, lists[-1].end, start):
            lists[-1] = lists[-1]._replace(end=end)
        elif lists and _LIST_GAP.fullmatch(text, lists[-1].end, start):
            lists[-1].fragment_ids.extend(ids)
            lists[-1] = lists[-1]._replace(end=end)
        else:
            lists.append(_CitedList(start, end, list(ids)))
    return lists


def _parted(text: str, run: Citation) -> list[Citation]:
    """In "X and Y; Z is similar", the last classmark opens a clause of its own."""
    cut = text.rfind(";", run.start, run.end)
    if cut < 0 or not re.match(r" [a-z]", text[run.end : run.end + 2]):
        return [run]
    return [
        each._replace(start=each.start + start, end=each.end + start)
        for start, end in ((run.start, cut), (cut, run.end))
        for each in find_citations(text[start:end])
    ]


def _kinds(before: str, after: str, has_own: bool) -> Iterator[str]:
    """What the words on each side of a list say of it: of one original, of one hand, or both."""
    wording = {}
    for kind, (leading, trailing) in _WORDING.items():
        if cue := leading.search(before):
            opening = re.sub(r"\([^()]*\)", "", before[: cue.start()])
            clause = re.split(r"[;.]|\bbut\b(?! (?:\w+ )?not)", opening)[-1]
            wording[kind] = clause + cue[0]
        elif (cue := trailing.match(after)) and (has_own or not _is_among_others(cue[0])):
            wording[kind] = cue[0]
    if cue := _SCRIBE_ASIDE.match(after):
        wording.setdefault("scribe", cue[0])
    if scribe := wording.get("scribe"):
        if not NEGATION.search(re.split(r"(?i)\bsame\b", scribe)[0]):
            yield "scribe"
        if "join" not in wording and (cue := _AFTERTHOUGHT.match(after)):
            wording["join"] = cue[0]
    if (join := wording.get("join")) and not _NO_PIECE.search(join):
        yield from _join_kind(join, after)


def _is_among_others(wording: str) -> bool:
    """Whether the fragments of a list are said to belong with each other, as in "X and Y join"."""
    return bool(re.search(r"^[^.]*?\b(?:are|all|both|together|join(?<!a join)$)|^ join\b", wording))


def _join_kind(wording: str, after: str) -> Iterator[str]:
    """A doubted denial gives nothing. Nor does "not a direct join", which allows one original."""
    if _RETRACTION.search(wording) or _RETRACTION.search(after.split(".")[0]):
        yield "denial"
    elif not NEGATION.search(wording):
        yield "join"
    elif not HEDGE.search(wording) and not _ONLY_NOT_ADJACENT.search(wording + after):
        yield "denial"
