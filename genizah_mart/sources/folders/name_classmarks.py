"""Where a classmark starts and ends in a file's name, and what the numbers after it may mean."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, takewhile
from typing import NamedTuple

from genizah_mart.sources.classmarks import RangeError, expand
from genizah_mart.sources.classmarks.series import LETTERED
from genizah_mart.sources.classmarks.spelling import Parts, parse, whole_leaf
from genizah_mart.sources.folders.name_marks import GAP, without_marks

_TOKEN = re.compile(r"([\W_]*?)(\d+|[^\W\d_]+|\*)")
_MAX_TOKENS = 16
_MAX_RANGE = 10
_MAX_DIGITS = 5  # More after a letter are a camera's.
_WORD = re.compile(r"[^\W\d_]{2}|[^\W\d_a-zA-Z]")
_FOLIO = re.compile(r"f|ff|fols?|folios?|leaf|frag|fragment|box|no", re.IGNORECASE)
# Such as "001", "fol. 2", "p2" and "2r" count leaves or pictures.
_COUNT = re.compile(r"[\W_]*(?:0|[fFp]|\d+[rv](?![a-z]))")
# Between a classmark's numbers, these are no accident. A backslash stands for %2F.
_FIRM = (".", ":", "\\")
# Series in which one number is a whole fragment's, though it may have pieces.
_UNBOXED = ("Add.", "Yevr.", "MIAC", "Firk. Arab", "NLI Ar.", "RNL Arab")
# Any library has such series, so no other word may stand before them.
_COMMON = ("Or.", "Add.")

_FOLDER = "Its name gives a folder or a volume, not a fragment. Add the fragment's number."
_PICTURE = "Its number may only count the folder's files. Name it by its whole classmark."
_LOOSE = (
    "What follows {0} in its name may be a piece, a range or a count of files. If it shows {0}, "
    "name it like `{0} page 2`. Write a piece like `{0}.2`, and join several fragments with +."
)


class Name(NamedTuple):
    """A fragment that a name may mean. The mart's other sources decide which it is.

    It is the first of `ids` that they know. Failing that, if `spelling` is among its `rivals`,
    it is the only one of those that they know. If they know no id and no rival, it is `spelling`
    where that `may_be_new`. Otherwise the file is refused with `doubt`.
    """

    spelling: str
    ids: tuple[str, ...]
    rivals: tuple[str, ...] = ()
    may_be_new: bool = True
    doubt: str | None = None
    classmark: str | None = None  # As written, for a series that we cannot spell.


class Found(NamedTuple):
    """What a classmark names, the text after it, and the side that its last letter gives."""

    names: list[Name]
    rest: str
    side: str | None = None


class _Step(NamedTuple):
    """A number or a run of letters, what stands before it, and the name as read up to its end."""

    before: str
    token: str
    end: int
    parts: Parts

    @property
    def id(self) -> str:
        return self.parts.fragment_id

    @property
    def is_padded(self) -> bool:
        return self.token.startswith("0")


def find_start(path: str) -> int | None:
    """Where a known series starts: in the deepest part of a path that has one, the first."""
    numbers = list(re.finditer(r"(\D*)\d+", path))
    for number in sorted(numbers, key=lambda each: -path.count("/", 0, each.end())):
        words = re.finditer(r"[^\W\d_]+", number[1])
        for start in [number.start() + word.start() for word in words][-_MAX_TOKENS:]:
            if _opens_a_classmark(path, start, number.end(1)):
                return start
    return None


def _opens_a_classmark(path: str, start: int, first_digit: int) -> bool:
    steps = islice(_steps(path[start:]), 3)
    whole = next((step.parts for step in steps if step.parts.series.library), None)
    if whole is None or path[start - 1 : start].isdigit() or "+" in path[start:first_digit]:
        return False
    if "/" in path[start:first_digit] and not whole.item[:1].isdigit() and whole.item:
        return False  # As in "T-S letters/F12".
    before = without_marks(path[:start].rpartition("/")[2])
    if whole.series.name in _COMMON and re.search(r"[^\W\d_]", before):
        return False
    # Elsewhere than at the start of the file's own name, "Geneva 2024" is a journey.
    is_first = not before and "/" not in path[start:]
    return is_first or bool(re.match(whole.series.cited_before, path[first_digit:]))


def _steps(text: str) -> Iterator[_Step]:
    """Each token from the first number on, up to the first mark."""
    first = re.match(r"\D*\d*", text)
    opening = first[0] if first else ""
    text = opening + without_marks(text[len(opening) :]).partition(GAP)[0]
    spaced = re.sub(r"[-–—_]", " ", text)  # Or `parse` would read ranges.
    for found in islice(_TOKEN.finditer(text, len(opening.rstrip("0123456789"))), _MAX_TOKENS):
        yield _Step(found[1], found[2], found.end(), parse(spaced[: found.end()]))


def read_classmark(text: str) -> Found:
    """The classmark that `text` opens with."""
    steps = list(_steps(text))
    run = _run(steps)
    # Some classmarks have words, as in "AIU VII.D.20 bis". Only a source can tell which.
    worded = tuple(step.id for step in reversed(steps) if _WORD.search(step.parts.item))
    last = _last_of_classmark(run)
    if last is None:
        whole = run[-1] if run else steps[0]
        name = Name(whole.id, (*worded, whole.id), may_be_new=False, doubt=_FOLDER)
        return Found([name], text[whole.end :])
    step, loose = run[last], run[last + 1 :]
    rest = text[step.end :]
    is_sided = bool(re.match(r"(?i)[\W_]*(?:recto|verso|[rv](?![a-z]))", rest))
    if step.before == "/" and re.fullmatch(r"0\d\d+", step.token) and not is_sided:
        return Found([Name(step.id, (), may_be_new=False, doubt=_PICTURE)], rest)
    if loose and (found := _range(step, loose[0], text)):
        return found
    if (leaf := whole_leaf(step.id)) != step.id and not is_sided:
        side = "recto" if step.id.endswith("a") else "verso"
        return Found([Name(leaf, (step.id, leaf))], rest, side)
    name = _with_loose_numbers(step, loose, text) if loose else _alone(step)
    if _is_odd(step):
        name = name._replace(may_be_new=False, doubt=_FOLDER)
    return Found([name._replace(ids=(*worded, *name.ids))], rest)


def _alone(step: _Step) -> Name:
    """A few fragments are named like a folder, so `T-S 8K10 2` may be a picture of T-S 8K10."""
    box = step.parts._replace(item="").fragment_id
    if step.parts.item and step.before not in (*_FIRM, "") and box[-1].isdigit():
        return Name(step.id, (step.id,), (box,), doubt=_LOOSE.format(box))
    return Name(step.id, (step.id,))


def _is_odd(step: _Step) -> bool:
    """Whether a folder's name is followed by a letter or a year, which few fragments have."""
    series, stem, item, _ = step.parts
    is_year = stem != series.name and step.before not in _FIRM and re.match(r"\d{4}", item)
    return bool(is_year) or (item[:1].isalpha() and not (item.isalpha() and stem in LETTERED))


def _run(steps: list[_Step]) -> list[_Step]:
    """The steps before the first word or side. The "fol." or "p" of a number goes with it."""
    run: list[_Step] = []
    held = ""
    for step, after in zip(steps, [*steps[1:], steps[-1]], strict=True):
        is_label = step.token.isalpha() and after.token.isdigit()
        is_word = _WORD.search(step.token) or (
            step.token.isalpha() and step.before == " " == after.before and len(after.token) > 2
        )
        if is_label and len(after.token) > _MAX_DIGITS:
            break
        if is_label and after.parts.stem != step.parts.stem and not _FOLIO.fullmatch(step.token):
            run.append(step)  # The J of 13J5.
        elif is_label and _is_folio_mark(step, after):
            held = step.before + step.token
        elif not step.before and re.fullmatch(r"(?!uv|ir)[a-z][rv]", step.token):
            return [*run, step._replace(end=step.end - 1)]  # A piece and a side, as in "5ar".
        elif is_word or step.parts.side or (step.before == "/" and step.token in "abAB"):
            break
        else:
            run.append(step._replace(before=held + step.before))
            held = ""
    return run


def _is_folio_mark(step: _Step, number: _Step) -> bool:
    """As in `12.5 f. 2` and `12.5p2`, but not the letter of a piece in `12.5f 2`."""
    is_piece = len(step.token) == 1 and (
        number.before in ("/", "-") or (number.before and not step.before)
    )
    return bool(_FOLIO.fullmatch(step.token) or step.token in "pP") and not is_piece


def _last_of_classmark(run: list[_Step]) -> int | None:
    """The last step that is surely the classmark's, or None if that names no fragment."""
    items = [n for n, step in enumerate(run) if step.parts.item]
    if run and run[-1].parts.series.name.startswith(_UNBOXED):
        last = max(items[0] - 1, 0) if items else len(run) - 1
    elif items:
        last = next(n for n in items if run[n].parts.stem == run[items[-1]].parts.stem)
    else:
        return None
    while last + 1 < len(run) and _is_firm(run[last], run[last + 1]):
        last += 1
    return last


def _is_firm(previous: _Step, step: _Step) -> bool:
    """Whether a step surely belongs to the classmark that the one before it ends."""
    if step.token.isdigit():
        return step.before in _FIRM and step.is_padded <= previous.is_padded
    return not step.before or whole_leaf(step.id) != step.id


def _range(step: _Step, following: _Step, text: str) -> Found | None:
    """`12.84-87` is a range, but `12.1-3` may as well be a third photograph."""
    is_dashed = following.before.strip() in ("-", "–", "—") and step.before != "-"
    if not is_dashed or not following.token.isdigit() or following.is_padded:
        return None
    written = re.match(r"\d+(?:\.\d+)*", text[following.end - len(following.token) :])
    last = written[0] if written else ""
    rest, ids = text[following.end - len(following.token) + len(last) :], []
    whole = f"{step.id}-{last}"
    with suppress(RangeError):
        ids = expand(whole)
    if len(ids) < 2:
        return None
    is_in_full = len(last) >= len(step.token) > 1 and len(ids) <= _MAX_RANGE
    if following.before == "–" or (following.before == "-" and (is_in_full or "." in last)):
        return Found([Name(id_, (whole, id_)) for id_ in ids], rest)
    meant = (whole, following.id) if _is_like_a_piece(step, following) else (whole,)
    return Found([Name(step.id, meant, may_be_new=False, doubt=_LOOSE.format(step.id))], rest)


def _with_loose_numbers(step: _Step, loose: list[_Step], text: str) -> Name:
    """The 2 of `T-S_12_5_2` is a piece if there is one. That of `T-S 12.5_2` may be a count too."""
    pieces = [each.id for each in takewhile(lambda each: _is_like_a_piece(step, each), loose)]
    ids = *reversed(pieces), step.id
    is_counted = bool(_COUNT.match(text, step.end))
    doubt = _LOOSE.format(step.id)
    if rivals := [each.id for each in loose[len(pieces) :]]:
        return Name(ids[0], (), (*rivals, ids[0]), is_counted and not pieces, doubt)
    return Name(step.id, ids, (), is_counted, doubt)


def _is_like_a_piece(step: _Step, loose: _Step) -> bool:
    """Whether a loose step is set off like the classmark's numbers, or its library's pieces."""
    series, stem, item, _ = step.parts
    if loose.is_padded and not step.is_padded:
        return False
    if loose.before.endswith("P") or (series.library == "Manchester" and "-" in loose.before):
        return True
    return stem != series.name and bool(item) and loose.before == step.before
