"""What cameras, programs and people add to a file's name: sides, copies, versions and dates."""

import re

# Stands for a mark that was taken out. No classmark runs across it.
GAP = "|"

_DATE = (
    r"(?:19|20)\d\d(?P<dash>[-_.]?)(?:0[1-9]|1[0-2])(?P=dash)(?:0[1-9]|[12]\d|3[01])"
    r"|(?<![.-])\d\d?[-.]\d\d?[-.](?:19|20)\d\d"
)
_TIME = r"(?:[ _T-]|[ _]at[ _])?\d\d?[-_.:h]?\d\d[-_.:]?\d{2,5}(?: ?[AP]M)?"
# A number in brackets that more numbers follow is part of the classmark, as in T-S Ar.18(2).4.
_COPY = (
    r"[(\[]\d{1,3}[)\]](?![ ._/:,-]*(?:f[a-z]*[. _]*)?\d)|(?<![a-z])copy(?:[ _]\d+| of)?(?![a-z])"
)
_VERSION = r"(?<![a-z])(?:v|(?:ver|version|rev|draft)[ ._-]?)(?P<version>\d{1,4})(?:\.\d+)*(?!\d)"
_MEASURE = r"(?<![\d.])\d+(?:[ _]?(?:[dp]pi|px|nm|bit)|x\d+|st|nd|rd|th)(?![a-z])"
_HASH = r"(?<![a-z\d])(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{12,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"
_MARK = re.compile(
    rf"(?<!\d)(?:{_DATE})(?P<time>{_TIME})?(?!\d)|{_COPY}|{_VERSION}|{_MEASURE}|{_HASH}",
    re.IGNORECASE,
)

_QUOTE = r"(?:[\"״”'׳’_]{1,2})"
_SIDE_WORDS = {
    "recto": rf"recto|front|obverse|ע{_QUOTE}?א|עמוד א|רקטו|وجه",
    "verso": rf"verso|back|reverse|ע{_QUOTE}?ב|עמוד ב|ורסו|ظهر",
}
_SIDE_WORD = re.compile(
    r"(?<![^\W\d_])(?:(?P<recto>{recto})|(?P<verso>{verso}))(?![^\W\d_])".format_map(_SIDE_WORDS),
    re.IGNORECASE,
)
# A lone r or v is a side only next to the numbers or at an end, and not in "to R. Nissim".
_SIDE_LETTER = re.compile(
    r"(?:^|\d|(?<![a-z])[rv](?=[-+&]))[\W_]*?(rv|[rv])(?![a-z])(?!\. [a-z])"
    r"(?:[-+&]([rv])(?![a-z]))?"
    r"|(?<![a-z])([rv])[\W_]*$",
    re.IGNORECASE,
)
_SIDE_CELL = re.compile(r"(?:\d+ ?)?(?:([ra])|[vb])\.?", re.IGNORECASE)


def without_marks(text: str) -> str:
    """`text` with a GAP for each date, measure, version and mark of a copy."""
    return _MARK.sub(GAP, text)


def version_in(text: str) -> int:
    """The number in such as `v2`, or 0."""
    return max((int(mark["version"] or 0) for mark in _MARK.finditer(text)), default=0)


def page_in(text: str) -> str | None:
    """The numbers and times that tell a fragment's files apart, other than as copies."""
    text = _MARK.sub(lambda mark: mark[0] if mark["time"] else GAP, text)
    return ".".join(str(int(number)) for number in re.findall(r"[0-9]{1,20}", text)) or None


def sides_in(text: str) -> set[str]:
    """The sides that are named in text that stands beside a classmark."""
    text = without_marks(text)
    words = {str(found.lastgroup) for found in _SIDE_WORD.finditer(text)}
    letters = "".join(map("".join, _SIDE_LETTER.findall(text))).lower()
    return words or {side for side in _SIDE_WORDS if side[0] in letters}


def before_side(text: str) -> str:
    """`text` up to the first word for a side, or without a last r or v."""
    found = _SIDE_WORD.search(text) or re.search(r"(?<![^\W\d_])[rvRV][\W_]*$", text)
    return text[: found.start()].rstrip(" _-,.(") if found else text


def read_side(text: str) -> str | None:
    """recto or verso, from text that is only a side, such as `r`, `1v`, `b` or `Front`."""
    if found := _SIDE_CELL.fullmatch(text.strip()):
        return "recto" if found[1] else "verso"
    word = _SIDE_WORD.fullmatch(text.strip().lstrip("0123456789 ").rstrip("."))
    return word.lastgroup if word else None
