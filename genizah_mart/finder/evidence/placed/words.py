"""How two pieces meet, in words. The facts choose them, and the model only says for or against."""

import numpy as np
import polars as pl

from genizah_mart.finder.evidence.placed.gaps import Gaps
from genizah_mart.finder.evidence.placed.meetings import Meetings
from genizah_mart.finder.evidence.placed.pieces import Pieces
from genizah_mart.finder.evidence.terms import both, either

# What is worth saying: a continuation, a gap in letters, two log ratios, and log odds of habits.
_CONTINUED, _NEAR, _ALIKE, _UNLIKE, _PLAIN_HABITS = 0.15, 2_000, 0.1, 0.25, 0.7
# So many letters may be missing where one is said to stop as the other starts.
_A_WORD_OR_TWO = 10
_FILLS, _UNITS = "the gap would fill", pl.Series(["page", "pages", "leaf", "leaves"])
_BEATEN = "another fragment fits there better"


def place_words(pieces: Pieces, met: Meetings, is_for: np.ndarray) -> pl.Series:
    gaps = Gaps.of(pieces, met)
    sureness, n_leaves = gaps.whole_leaves()
    is_continued = gaps.is_open & (gaps.continuation > _CONTINUED)
    kinds = {
        "a passage in both, as in two copies": met.is_repeat,
        "different works": np.isinf(met.gap),
        "passages far apart": ~is_for & (met.gap > _NEAR),
        "passages that fit no better than others": ~is_for,
        "their lines interleave in the work, as on one leaf": met.is_interleaved,
        "a few lines may interleave, or fit by chance": met.odds > 0,
        "overlapping passages, with few letters in both": met.is_overlaid,
        "one continues the other on the same leaf": gaps.is_on_one_leaf(),
        "one stops where the other starts": gaps.is_open & (met.gap <= _A_WORD_OR_TWO),
        "one stops shortly before the other starts": is_continued,
        _FILLS: sureness > 0.5,
        "nearby passages": met.gap <= _NEAR,
        "passages of one work": np.ones_like(is_for),
    }
    kind = pl.Series(list(kinds)).gather(np.argmax(list(kinds.values()), axis=0))
    unit = _UNITS.gather((n_leaves > 1) + 2 * gaps.is_leaves)
    counted = pl.format("{} {} such {}", kind, pl.Series(n_leaves).cast(pl.Int64), unit)
    return pl.select(pl.when(kind == _FILLS).then(counted).otherwise(kind)).to_series()


def layout_words(
    pieces: Pieces,
    met: Meetings,
    likenesses: list[np.ndarray],
    is_for: np.ndarray,
    is_beaten: np.ndarray,
) -> pl.Series:
    """What plainly agrees if the evidence is for the pair, and what plainly differs if not."""
    line, page, habits = likenesses
    # A lone side may be torn across, and so have fewer lines than its page had.
    is_measured = pieces.is_turned[met.ours] & pieces.is_turned[met.theirs]
    clauses = []
    for ratio, values, unit in (
        (line, pieces.pitch, "letters to a line"),
        (np.where(is_measured, page, np.nan), pieces.n_page_lines, "lines to a page"),
    ):
        numbers = np.rint(values[met.ours]), np.rint(values[met.theirs])
        said = both(*numbers, f"both about {{}} {unit}", f"about {{}} and {{}} {unit}")
        is_plain = np.where(is_for, np.abs(ratio) < _ALIKE, np.abs(ratio) > _UNLIKE)
        clauses.append(pl.when(pl.Series(is_plain)).then(said))
    is_plain = np.where(is_for, habits, -habits) > _PLAIN_HABITS
    said = either(is_for, "alike in spelling", "unlike in spelling")
    clauses.append(pl.when(pl.Series(is_plain)).then(said))
    said = either(is_for, f"though {_BEATEN}", _BEATEN)
    clauses.append(pl.when(pl.Series(is_beaten)).then(said))
    listed = pl.select(pl.concat_str(clauses, separator=", ", ignore_nulls=True))
    return listed.to_series().replace("", None)
