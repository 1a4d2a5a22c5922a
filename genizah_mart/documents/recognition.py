"""Held-out recognition by the nearest neighbour, before and after selection."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import StandardScaler

from genizah_mart.documents.choice import FINAL, METHODS, FeatureChoice, Tables, as_frame
from genizah_mart.documents.labelled import LabelledImages
from genizah_mart.documents.neighbours import nearest
from genizah_mart.selectors import AdaBoostGASelector
from genizah_mart.selectors.folds import Rows, make_folds

_N_FOLDS = 5
# Above this many images one fold gives a steady score, and one random control does.
_SMALL_SET = 2000
_N_DRAWS = 20


class HoldOut(NamedTuple):
    """A way to hold images out."""

    name: str
    folds: list[tuple[Rows, Rows]]
    description: str


def split_by_image(data: LabelledImages, seed: int) -> HoldOut:
    """The set's own test images; or else stratified folds, of which a large set needs one."""
    if data.is_test.any():
        fold = np.flatnonzero(~data.is_test), np.flatnonzero(data.is_test)
        return HoldOut("test_set", [fold], f"the set's own {len(fold[1]):,} test images")
    folds = make_folds(min(_N_FOLDS, len(data.codes)), data.codes, None, seed)
    if len(data.codes) > _SMALL_SET:
        return HoldOut("image", folds[:1], f"{len(folds[0][1]):,} images held out at random")
    return HoldOut("image", folds, f"{len(folds)}-fold cross-validation over images")


def split_by_book(data: LabelledImages, seed: int) -> HoldOut | None:
    """Folds of whole books, which test an image only where other books teach its class."""
    if data.books is None or (n_books := len(set(data.books))) < 2:
        return None
    folds = [
        (train, test[np.isin(data.codes[test], data.codes[train])])
        for train, test in make_folds(min(_N_FOLDS, n_books), data.codes, data.books, seed)
        if len(set(data.codes[train])) > 1
    ]
    folds = [fold for fold in folds if len(fold[1])]
    n_tested = sum(len(test) for _, test in folds)
    description = f"whole books held out, which tests {n_tested:,} of {len(data.codes):,} images"
    return HoldOut("book", folds, description) if folds else None


def choose(
    features: NDArray[Any], data: LabelledImages, rows: Any, budget: int | None, seed: int
) -> FeatureChoice:
    """Select on some rows, by the paper's method alone."""
    selector = AdaBoostGASelector(budget, max_loss=None, random_state=seed)
    return FeatureChoice(selector, features[rows], data.codes[rows])


class Recognition:
    """One descriptor under one split. Each fold selects on its own training images."""

    def __init__(
        self, descriptor: str, features: NDArray[Any], data: LabelledImages, split: HoldOut
    ) -> None:
        self.descriptor, self.features, self.data, self.split = descriptor, features, data, split
        self.choices: list[FeatureChoice] = []
        self.tested = data.codes[np.hstack([test for _, test in split.folds])]
        self.right_with_all = self._recognise([np.arange(features.shape[1])] * len(split.folds))

    def select(self, budget: int | None, seed: int) -> None:
        """Make each fold's selection."""
        self.choices = [
            choose(self.features, self.data, train, budget, seed) for train, _ in self.split.folds
        ]

    def scores(self, seed: int, n_rounds: int | None = None) -> Tables:
        """Rows for `document_scores`, in the end or after `n_rounds`: all classes, then each."""
        right = {"accuracy_all": self.right_with_all}
        rng = np.random.default_rng(seed)
        for method in METHODS if self.choices else ():
            is_noisy = method == "random" and len(self.data.codes) <= _SMALL_SET
            draws = [
                self._recognise([choice.columns(method, rng, n_rounds) for choice in self.choices])
                for _ in range(_N_DRAWS if is_noisy else 1)
            ]
            right[f"accuracy_{method}"] = np.mean(draws, axis=0)
        subsets = [choice.subsets(n_rounds) for choice in self.choices]
        rows = []
        for code in [None, *np.unique(self.tested).tolist()]:
            scored = np.full(len(self.tested), True) if code is None else self.tested == code
            row = {
                "split": self.split.name,
                "descriptor": self.descriptor,
                "stage": FINAL if n_rounds is None else f"round {n_rounds}",
                "class_name": None if code is None else self.data.classes[code],
                "n_tested": int(scored.sum()),
                "n_all": self.features.shape[1],
                "n_selected": _mean_size(subsets, code),
            }
            rows.append(row | {name: float(hits[scored].mean()) for name, hits in right.items()})
        return {"document_scores": as_frame(rows)}

    def _recognise(self, columns: Sequence[Rows]) -> NDArray[Any]:
        """Whether each tested image is recognised, given each fold's columns."""
        guesses = []
        for (train, test), kept in zip(self.split.folds, columns, strict=True):
            features = self.features.take(kept, axis=1)
            if self.descriptor == "zipf":
                # Slopes and log ranks have different units, and distance would follow the widest.
                features = StandardScaler().fit(features[train]).transform(features)
            guesses.append(self.data.codes[train][nearest(features[train], features[test])])
        return np.hstack(guesses) == self.tested


def _mean_size(subsets: list[dict[int, Rows]], code: int | None) -> float | None:
    """How many features a class has, or the union has, as a mean over folds."""
    if code is None:
        sizes = [len(np.unique(np.hstack(list(fold.values())))) for fold in subsets]
    else:
        sizes = [len(fold[code]) for fold in subsets if code in fold]
    return float(np.mean(sizes)) if sizes else None


def describe_set(data: LabelledImages, splits: list[HoldOut], pictures: list[bytes]) -> Tables:
    """Rows for `document_sets` and `document_classes`."""
    classes = [
        {
            "class_name": name,
            "n_images": int((data.codes == code).sum()),
            "n_books": None if data.books is None else len(set(data.books[data.codes == code])),
            "picture": pictures[code],
        }
        for code, name in enumerate(data.classes)
    ]
    caveats = []
    if alone := [str(row["class_name"]) for row in classes if row["n_books"] == 1]:
        caveats.append(
            f"Class is confounded with book and scan: all images of {_some(alone)} come from one "
            "book each, so recognising the book is enough."
        )
    if single := [str(row["class_name"]) for row in classes if row["n_images"] == 1]:
        caveats.append(f"With one image each, {_some(single)} cannot be recognised when held out.")
    about = {
        "n_images": len(data.codes),
        "n_skipped": data.n_skipped,
        "protocol": f"Nearest neighbour; {'; and '.join(split.description for split in splits)}.",
        "caveat": " ".join(caveats) or None,
    }
    return {"document_sets": as_frame([about]), "document_classes": as_frame(classes)}


def _some(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
