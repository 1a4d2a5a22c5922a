"""Two pieces' lines side by side, as they fit best."""

from typing import NamedTuple

import numpy as np
import polars as pl

from genizah_mart.finder.evidence.transcribed.corpus import Texts
from genizah_mart.finder.evidence.transcribed.edges import Edges
from genizah_mart.finder.evidence.transcribed.tears import Fits, line_odds
from genizah_mart.texts.junctions import Ratios
from genizah_mart.texts.letters import decode, isolated

# A line is said to run on if that is e times likelier than chance.
RUNS_ON = 1.0
_HANDS = "right", "left"


class TornSide(NamedTuple):
    """A fragment, as the gallery numbers it, and the side that the lines are on."""

    item: int
    side: str | None


class Alignment(NamedTuple):
    """`lines` has a row for each line of the joined leaf, and `odds` is their log likelihood ratio.

    Its columns are `right_line`, `right_text`, `left_line` and `left_text`, numbered within their
    sides, and the log ratios that the row runs on `across` the tear and `around` to the next row.
    """

    right: TornSide
    left: TornSide
    odds: float
    lines: pl.DataFrame

    def summary(self, a: int) -> str:
        """A clause about the other fragment, as seen from fragment `a`."""
        across, around = self.lines["across"], self.lines["around"]
        row = self.lines.row(across.arg_max() or 0, named=True)
        ends, begins = ((row[f"{hand}_text"] or "").strip("… ").split() for hand in _HANDS)
        example = isolated(f"“{' '.join([*ends[-2:], '|', *begins[:2]])}”")
        other, hand = (self.left, "left") if self.right.item == a else (self.right, "right")
        side = f"'s {other.side}" if other.side in ("recto", "verso") else ""
        n_across, n_around = ((odds > RUNS_ON).sum() for odds in (across, around))
        clauses = [
            f"{n_across} of {across.count()} lines run on across the tear (line"
            f" {row['right_line']} into line {row['left_line']}: {example})" * bool(n_across),
            f"{n_around} of {around.count()} read on into the next line" * bool(n_around),
        ]
        found = " and ".join(filter(None, clauses)) or "the lines fit a little better than chance"
        return f"with the candidate{side} on the {hand}, {found}"

    def as_text(self) -> str:
        """The rows, each to be read from right to left through `|`. `*` marks those that run on."""
        return "\n".join(
            f"{'*' if (odds or 0) > RUNS_ON else ' '} {right_line or '':>3} {left_line or '':>3}  "
            + isolated(f"{right or ''} | {left or ''}".strip())
            for right_line, right, left_line, left, odds, _ in self.lines.iter_rows()
        )


def align(
    corpus: Texts, edges: Edges, models: tuple[Ratios, Ratios], fits: Fits, pair: int
) -> Alignment:
    blocks, offset = (fits.right[pair], fits.left[pair]), int(fits.offset[pair])
    n_right, n_left = (int(edges.blocks[block, 1] - edges.blocks[block, 0]) for block in blocks)
    rows = range(min(0, -offset), max(n_right, n_left - offset))
    columns: dict[str, object] = {}
    pieces = []
    for hand, block, shift in zip(_HANDS, blocks, (0, offset), strict=True):
        first, end = edges.blocks[block]
        piece, number = _place(corpus, edges, block)
        lines = decode(corpus.codes[edges.spans[first, 0] : edges.spans[end - 1, 1]])
        texts = dict(enumerate(lines.split("\n"), -shift))
        columns[f"{hand}_line"] = [number + row + shift if row in texts else None for row in rows]
        columns[f"{hand}_text"] = [texts.get(row) for row in rows]
        pieces.append(piece)
    odds = np.full((len(rows), 2), np.nan)
    odds[-rows.start : n_right - rows.start] = line_odds(edges, *models, *blocks, offset)
    columns |= {"across": odds[:, 0], "around": odds[:, 1]}
    table = pl.DataFrame(columns, nan_to_null=True)
    return Alignment(pieces[0], pieces[1], float(fits.odds[pair]), table)


def _place(corpus: Texts, edges: Edges, block: int) -> tuple[TornSide, int]:
    """Where a block is, and the number of its first line in that side."""
    first = edges.blocks[block, 0]
    start = edges.spans[first, 0]
    side = int(np.searchsorted(corpus.side_starts, start, "right")) - 1
    item = corpus.items[np.searchsorted(corpus.starts, start, "right") - 1]
    number, line = 1, first - 1
    while line >= 0 and edges.spans[line, 0] >= corpus.side_starts[side]:
        number += int(edges.spans[line, 1] > edges.spans[line, 0])
        line -= 1
    return TornSide(int(item), corpus.sides[side]), number
