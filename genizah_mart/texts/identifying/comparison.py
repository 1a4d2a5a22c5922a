"""One side's lines against the words of the works that it holds."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from genizah_mart.texts.identifying.library import WorkIndex
from genizah_mart.texts.identifying.spelling import is_same_but_for_spelling
from genizah_mart.texts.identifying.stretches import place
from genizah_mart.texts.writing import GAP_AFTER, GAP_BEFORE, STARTS_WORD, Writing, spell

Kind = Literal["agrees", "spelling", "variant", "added", "omitted", "lost", "unplaced"]

_SHOWN = {"variant": "{0} ({1})", "added": "{{{0}}}", "omitted": "(+{1})", "lost": "[{1}]"}
# A stretch is torn if most of its lines lose this many letters. An edge of it is torn if this
# share of its lines is cut there within a word.
_TORN_LETTERS, _TORN_SHARE = 4, 0.3


class ComparedPiece(NamedTuple):
    """Some words: the side's `text` and the work's `reading`. Either may be empty.

    `spelling` and `variant` differ from the work. Only the side has `added` words, and only the
    work has `omitted` ones. `lost` is a gap or a torn edge, with the reading that it held if that
    is known. `unplaced` words are in no `stretch`. A space comes before a piece that `starts_word`.
    """

    kind: Kind
    text: str
    reading: str = ""
    stretch: int | None = None
    starts_word: bool = True


class ComparedLine(NamedTuple):
    number: int
    pieces: list[ComparedPiece]

    def as_text(self) -> str:
        """With [lost text], {additions}, (+omissions), and (the work's reading) after a variant."""
        return self._joined(lambda p: _SHOWN.get(p.kind, "{0}").format(p.text, p.reading or "…"))

    def as_seen(self) -> str:
        """The side's own words."""
        return self._joined(lambda piece: "…" if piece.kind == "lost" else piece.text)

    def as_in_work(self) -> str:
        return self._joined(lambda piece: piece.reading)

    def _joined(self, words: Callable[[ComparedPiece], str]) -> str:
        return " ".join("".join(" " * p.starts_word + words(p) for p in self.pieces).split())


class ComparedSide(NamedTuple):
    """`stretches` and `lines` are as in `Identified`. `compared` has every line of the side."""

    stretches: pl.DataFrame
    lines: pl.DataFrame
    compared: list[ComparedLine]


@dataclass
class _Phrase:
    """The side's letters from `first` to `stop`, and the index's from `start` to `end`, if any.

    The work's letters between `before` and `start`, and between `end` and `after`, are missing.
    """

    first: int
    stop: int
    stretch: int
    start: int = -1
    end: int = -1
    before: int = -1
    after: int = -1


def compare(library: WorkIndex, text: str) -> ComparedSide:
    """Identify one side, and set its words against the works'."""
    side = Writing.of([text])
    found, choice = place(library, side)
    ranks = np.append(np.argsort(np.argsort(-choice.evidence, kind="stable")), -1)
    collation = _Collation(library, side, ranks[choice.owners], choice.places, choice.is_paired)
    return ComparedSide(*found, collation.compared_lines())


class _Collation:
    def __init__(
        self,
        library: WorkIndex,
        side: Writing,
        stretches: np.ndarray,
        places: np.ndarray,
        is_paired: np.ndarray,
    ) -> None:
        self.index, self.side, self.lines = library.index, side, side.lines
        self.stretches, self.places, self.is_paired = stretches, places, is_paired
        self.gaps = side.gaps.copy()
        losses = [self._mark_torn_edges(each) for each in range(stretches.max(initial=-1) + 1)]
        self.phrases = self._phrases()
        self.around = np.full(len(stretches), -1)  # The stretch that each letter lies within.
        for stretch, loss in enumerate(losses):
            if own := [p for p in self.phrases if p.stretch == stretch and p.start >= 0]:
                self._share_out_what_is_missing(own, loss)
                self.around[own[0].first : own[-1].stop] = stretch

    def _word_start(self, place: int) -> int:
        while self.index.letters[place] < STARTS_WORD:
            place -= 1
        return place

    def _word_end(self, place: int) -> int:
        """The first place from this one on at which a word starts."""
        while place < len(self.index.letters) and self.index.letters[place] < STARTS_WORD:
            place += 1
        return place

    def _mark_torn_edges(self, stretch: int) -> int:
        """Mark a gap where lines are torn and no bracket says so. Returns a line's usual loss."""
        at = np.flatnonzero(self.stretches == stretch)
        breaks = np.flatnonzero(np.diff(self.lines[at]))
        firsts, lasts = at[np.append(0, breaks + 1)], at[np.append(breaks, -1)]
        losses = self.places[firsts[1:]] - self.places[lasts[:-1]] - 1
        loss = int(np.median(losses)) if len(losses) else 0
        is_marked = (self.gaps[firsts] & GAP_BEFORE) | (self.gaps[lasts] & GAP_AFTER) > 0
        if loss >= _TORN_LETTERS and is_marked.mean() < 0.5:
            edges = self.places[firsts], (self.places[lasts] + 1) % len(self.index.letters)
            right, left = (np.mean(self.index.letters[edge] < STARTS_WORD) for edge in edges)
            if right >= _TORN_SHARE:
                self.gaps[np.intersect1d(firsts, self.side.line_starts)] |= GAP_BEFORE
            if left >= _TORN_SHARE or right < _TORN_SHARE:
                self.gaps[np.intersect1d(lasts, self.side.line_starts - 1)] |= GAP_AFTER
        return loss

    def _phrases(self) -> list[_Phrase]:
        """The side's words, joined where they share a word of the work."""
        phrases: list[_Phrase] = []
        starts = np.flatnonzero(self.side.letters >= STARTS_WORD).tolist()
        for first, stop in pairwise([*starts, len(self.lines)]):
            word, last = self._word(first, stop), phrases[-1] if phrases else None
            if last and last.stretch == word.stretch and 0 <= word.start < last.end:
                if (
                    self.lines[last.first] == self.lines[first]
                    and not self.gaps[first] & GAP_BEFORE
                ):
                    last.stop, last.end = stop, word.end
                    continue
                last.end = max(last.start, int(self.places[last.stop - 1]) + 1)
                word.start = min(word.end, max(last.end, int(self.places[first])))
            phrases.append(word)
        return phrases

    def _word(self, first: int, stop: int) -> _Phrase:
        """A word stands for the whole of the words that it is paired with, unless it is torn."""
        stretch = int(self.stretches[first:stop].max())
        torn_before, torn_after = self.gaps[first] & GAP_BEFORE, self.gaps[stop - 1] & GAP_AFTER
        is_used = self.is_paired[first:stop] | bool(torn_before or torn_after)
        places = self.places[first:stop][is_used & (self.stretches[first:stop] == stretch)].tolist()
        if 2 * np.count_nonzero(self.stretches[first:stop] == stretch) <= stop - first:
            return _Phrase(first, stop, -1)  # An alignment ran on into this word by chance.
        if stretch < 0 or not places:
            return _Phrase(first, stop, stretch)
        start = places[0] if torn_before else self._word_start(places[0])
        end = places[-1] + 1 if torn_after else self._word_end(places[-1] + 1)
        return _Phrase(first, stop, stretch, start, end)

    def _share_out_what_is_missing(self, phrases: list[_Phrase], loss: int) -> None:
        """Give what lies between two phrases to the one with a gap, or else to the later."""
        work = np.searchsorted(self.index.text_starts, phrases[0].start, "right")
        least, most = self.index.text_starts[work - 1 : work + 1].tolist()
        for one, other in pairwise(phrases):
            is_after = (self.gaps[one.stop - 1 : other.first] & GAP_AFTER).any()
            is_before = (self.gaps[one.stop : other.first + 1] & GAP_BEFORE).any()
            parting = other.start if is_after else one.end
            if is_after and is_before and self.lines[one.first] != self.lines[other.first]:
                parting = min(other.start, self._word_end((one.end + other.start) // 2))
            one.after = other.before = parting
        first, last = phrases[0], phrases[-1]
        is_before, is_after = (
            self.gaps[first.first] & GAP_BEFORE,
            self.gaps[last.stop - 1] & GAP_AFTER,
        )
        loss //= 2 if is_before and is_after else 1
        first.before = (
            self._word_start(max(least, first.start - loss)) if is_before else first.start
        )
        last.after = self._word_end(min(most, last.end + loss)) if is_after else last.end

    def compared_lines(self) -> list[ComparedLine]:
        lines = [ComparedLine(n, []) for n in range(1, len(self.side.line_starts))]
        for phrase in self.phrases:
            for piece in self._pieces(phrase):
                _append(lines[self.lines[phrase.first]].pieces, piece)
        return [
            line if line.pieces else line._replace(pieces=[ComparedPiece("lost", "")])
            for line in lines
        ]

    def _pieces(self, phrase: _Phrase) -> list[ComparedPiece]:
        text = spell(self.side.letters[phrase.first : phrase.stop])
        before, after = self.gaps[phrase.first] & GAP_BEFORE, self.gaps[phrase.stop - 1] & GAP_AFTER
        if phrase.start < 0:
            around = phrase.stretch if phrase.stretch >= 0 else int(self.around[phrase.first])
            stretch = around if around >= 0 else None
            own = ComparedPiece("unplaced" if stretch is None else "added", text, "", stretch)
            gap = ComparedPiece("lost", "", "", stretch)
            return [gap] * bool(before) + [own] + [gap] * bool(after)
        own = self._piece("agrees", phrase.start, phrase.end, phrase.stretch)._replace(text=text)
        if text != own.reading:
            is_spelling = is_same_but_for_spelling(text, own.reading)
            own = own._replace(
                kind="spelling" if is_spelling else "variant" if own.reading else "added"
            )
        is_lost = before or self.lines[phrase.first] - self.lines[max(0, phrase.first - 1)] > 1
        earlier = self._piece(
            "lost" if is_lost else "omitted", phrase.before, phrase.start, phrase.stretch
        )
        later = self._piece("lost", phrase.end, phrase.after, phrase.stretch)
        return (
            [earlier] * bool(before or earlier.reading)
            + [own]
            + [later] * bool(after or later.reading)
        )

    def _piece(self, kind: Kind, start: int, end: int, stretch: int) -> ComparedPiece:
        letters = self.index.letters[start:end]
        starts_word = not len(letters) or bool(letters[0] >= STARTS_WORD)
        return ComparedPiece(kind, "", spell(letters), stretch, starts_word)


def _append(pieces: list[ComparedPiece], piece: ComparedPiece) -> None:
    """Join neighbours of one kind. An addition in the place of an omission is a variant."""
    last = pieces[-1] if pieces else None
    if last and last.kind == piece.kind == "lost" and not (last.reading and piece.reading):
        pieces[-1] = last if last.reading else piece
    elif last and last.stretch == piece.stretch and (last.kind, piece.kind) == ("added", "omitted"):
        is_spelling = is_same_but_for_spelling(last.text, piece.reading)
        pieces[-1] = last._replace(
            kind="spelling" if is_spelling else "variant", reading=piece.reading
        )
    elif last and (last.kind, last.stretch) == (piece.kind, piece.stretch):
        space = " " * piece.starts_word
        text, reading = (
            space.join(pair).strip() for pair in zip(last[1:3], piece[1:3], strict=True)
        )
        pieces[-1] = last._replace(text=text, reading=reading)
    else:
        pieces.append(piece)
