"""Which pairs select features, which train and which test."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genizah_mart.errors import GenizahError
from genizah_mart.study.pairs import Rows, StudyPairs

EVALUATION_SHARE = 0.5
TEST_SHARE = 0.34
HOLDOUT_SHARE = 1 / 3
N_FOLDS = 10
# Blocks differ in their joins, so a split by group is the best balanced of this many draws.
_DRAWS = 20


class Fold(NamedTuple):
    """Row numbers of the two sides of a split."""

    train: Rows
    test: Rows


@dataclass(frozen=True)
class Design:
    """Every split of a study. `holdout` and `folds` number the rows within `selection`."""

    split: str
    selection: Rows
    holdout: Fold
    folds: list[Fold]
    repeats: list[Fold]
    non_join_odds: float | None

    def weights(self, is_join: NDArray[np.bool_]) -> NDArray[np.float64]:
        """Weights, of mean 1, that make up for non-joins dropped because they straddle a split."""
        if self.non_join_odds is None:
            return np.ones(len(is_join))
        weights = np.where(is_join, 1.0, self.non_join_odds * is_join.sum() / (~is_join).sum())
        return weights / weights.mean()


def make_design(pairs: StudyPairs, split: str, n_repeats: int, seed: int) -> Design:
    """Evaluate on a stratified half. By group, select on the other half; by pair, on all rows."""
    random = np.random.default_rng(seed)
    cut = _cut_by_group if split == "group" else _cut_by_pair
    everything = np.arange(len(pairs.is_join))
    rest, evaluation = cut(pairs, everything, EVALUATION_SHARE, random)
    odds = None
    if split == "group" and (pairs.blocks[:, 0] != pairs.blocks[:, 1]).any():
        odds = float((~pairs.is_join).sum() / pairs.is_join.sum())
        rest = _thin_joins(pairs, rest, odds, random)
    selection = rest if split == "group" else everything
    holdout = cut(pairs, selection, HOLDOUT_SHARE, random)
    return Design(
        split=split,
        selection=selection,
        holdout=Fold(*(np.searchsorted(selection, side) for side in holdout)),
        folds=_folds(pairs, selection, split, seed),
        repeats=[cut(pairs, evaluation, TEST_SHARE, random) for _ in range(n_repeats)],
        non_join_odds=odds,
    )


def _cut_by_pair(pairs: StudyPairs, rows: Rows, share: float, random: np.random.Generator) -> Fold:
    is_test = np.zeros(len(rows), dtype=bool)
    for label in (False, True):
        members = np.flatnonzero(pairs.is_join[rows] == label)
        is_test[random.choice(members, round(share * len(members)), replace=False)] = True
    fold = Fold(rows[~is_test], rows[is_test])
    if not _has_both_classes(pairs, fold):
        raise GenizahError(
            "There are too few joins or non-joins to train and test on. Add known joins, and "
            "refresh the mart."
        )
    return fold


def _cut_by_group(pairs: StudyPairs, rows: Rows, share: float, random: np.random.Generator) -> Fold:
    """Cut between blocks. A pair with a fragment on each side is dropped."""
    blocks = pairs.blocks[rows]
    n_blocks = int(blocks.max()) + 1
    present = np.unique(blocks)
    joins = np.bincount(blocks[pairs.is_join[rows], 0], minlength=n_blocks)
    n_test = max(1, round(share * len(present)))
    draws = [random.permutation(present)[:n_test] for _ in range(_DRAWS)]
    for chosen in sorted(draws, key=lambda draw: abs(joins[draw].sum() / joins.sum() - share)):
        is_test = np.isin(blocks, chosen)
        fold = Fold(rows[~is_test.any(axis=1)], rows[is_test.all(axis=1)])
        if _has_both_classes(pairs, fold):
            return fold
    raise GenizahError(
        "The known joins fall into too few separate groups to keep training and test manuscripts "
        "apart. Add known joins, or accept that they mix with --split pair."
    )


def _has_both_classes(pairs: StudyPairs, fold: Fold) -> bool:
    return all(0 < pairs.is_join[side].sum() < len(side) for side in fold)


def _thin_joins(pairs: StudyPairs, rows: Rows, odds: float, random: np.random.Generator) -> Rows:
    """Restore the share of joins by dropping some, since selectors take no weights."""
    joins, others = rows[pairs.is_join[rows]], rows[~pairs.is_join[rows]]
    kept = random.permutation(joins)[: max(1, round(len(others) / odds))]
    return np.sort(np.concatenate([kept, others]))


def _folds(pairs: StudyPairs, rows: Rows, split: str, seed: int) -> list[Fold]:
    from genizah_mart.selectors.folds import make_folds

    groups = pairs.blocks[rows, 0] if split == "group" else None
    n_folds = min(N_FOLDS, len(rows) if groups is None else len(np.unique(groups)))
    codes = pairs.is_join[rows].astype(np.int32)
    return [Fold(*fold) for fold in make_folds(n_folds, codes, groups, seed)]
