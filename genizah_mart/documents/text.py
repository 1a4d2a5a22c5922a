"""Text detection: select patterns, train the tile classifier, and score it on held-out pages."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from genizah_mart.documents.choice import FINAL, METHODS, FeatureChoice, Tables, as_frame
from genizah_mart.documents.descriptors import PatternRanks
from genizah_mart.documents.detection import draw_overlay, spread_tiles
from genizah_mart.documents.pages import Flags, Page
from genizah_mart.documents.tile_classifier import TileClassifier, decide
from genizah_mart.documents.tiles import N_PATTERNS, TILE, Ranks, rescale, tile_ranks
from genizah_mart.errors import GenizahError
from genizah_mart.learning.images import encode_picture
from genizah_mart.selectors import AdaBoostGASelector
from genizah_mart.selectors.folds import make_folds
from genizah_mart.support.progress import log

DESCRIPTOR = "patterns_2x3"
SMOOTHED = "smoothed"

_N_FOLDS = 3
_N_OVERLAYS = 60
_OVERLAY_HEIGHT = 640
# A tile with more patterns than this holds ink.
_FEW_PATTERNS = 20
_SELECTION_TILES = 30_000


class _TestedPage(NamedTuple):
    """What the classifiers of one fold made of a page that they had not seen."""

    page: Page
    fold: int
    found: dict[tuple[str, str], Flags]  # By stage and method, for each whole tile.


def study_text(
    pages: list[Page], n_skipped: int, split: str, budget: int, seed: int
) -> tuple[TileClassifier, Tables]:
    """A classifier trained on every page, and the scores of ones trained without each page."""
    if len(pages) < 2:
        raise GenizahError("There is only one page. Give at least two, so that one is held out.")
    books = [page.book for page in pages]
    caveat = None
    if split == "page" or len(set(books)) < 2:
        split = "page"
        caveat = "Training saw other pages of the same books, so expect less on a new book."
    groups = books if split == "book" else None
    n_folds = min(_N_FOLDS, len(set(groups or range(len(pages)))))
    tested, sizes = [], []
    folds = make_folds(n_folds, np.zeros(len(pages), np.int32), groups, seed)
    # The network's matrices are small, and threads would only wait for each other.
    with threadpool_limits(1, user_api="blas"):
        for fold, (train, test) in enumerate(folds, 1):
            log.info("Fold %d of %d: training on %d pages", fold, n_folds, len(train))
            classifiers = _train_rivals([pages[i] for i in train], budget, seed)
            tested += [_judge(pages[i], fold, classifiers) for i in test]
            sizes.append(len(classifiers["selected"].patterns))
        log.info("Training on all %d pages", len(pages))
        ranks, is_text, choice = _choose(pages, budget, seed)
        classifier = TileClassifier.train(ranks, is_text, choice.selector.get_support(True), seed)
    about = {
        "n_images": len(pages),
        "n_skipped": n_skipped,
        "protocol": f"A neural network on {TILE}x{TILE} tiles; {n_folds}-fold cross-validation "
        f"over {split}s.",
        "caveat": caveat,
    }
    names = PatternRanks().get_feature_names_out()
    return classifier, choice.tables(DESCRIPTOR, names, ["other", "text"]) | {
        "document_sets": as_frame([about]),
        "document_scores": as_frame(_scores(tested, split, float(np.mean(sizes)))),
        "document_pages": as_frame(_page_rows(tested)),
    }


def _choose(pages: list[Page], budget: int, seed: int) -> tuple[Ranks, Flags, FeatureChoice]:
    """The pages' training tiles, and a selection made on them."""
    ranks = np.vstack([page.sample_ranks for page in pages])
    is_text = np.hstack([page.sample_is_text for page in pages])
    if is_text.all() or not is_text.any():
        raise GenizahError(
            f"{pages[0].name} and the pages that train with it are "
            f"{'all' if is_text.any() else 'without'} text. Add pages that have text and margins."
        )
    # Any pattern tells ink from blank paper. Selection is needed to tell text from other ink.
    rows = np.flatnonzero(ranks.max(axis=1) > _FEW_PATTERNS)
    if np.bincount(is_text[rows], minlength=2).min() < 50:
        rows = np.arange(len(ranks))
    else:
        rows = rows[:: -(-len(rows) // _SELECTION_TILES)]
    origins = np.repeat(np.arange(len(pages)), [len(page.sample_ranks) for page in pages])[rows]
    selector = AdaBoostGASelector(budget, min_features=budget - budget // 20, random_state=seed)
    groups = origins if len(set(origins)) >= 5 else None
    return ranks, is_text, FeatureChoice(selector, ranks[rows], is_text[rows], groups)


def _train_rivals(pages: list[Page], budget: int, seed: int) -> dict[str, TileClassifier]:
    """The same classifier on all patterns, on the selected ones, and on each control's."""
    ranks, is_text, choice = _choose(pages, budget, seed)
    rng = np.random.default_rng(seed)
    columns = {"all": np.arange(N_PATTERNS)} | {m: choice.columns(m, rng) for m in METHODS}
    return {m: TileClassifier.train(ranks, is_text, kept, seed) for m, kept in columns.items()}


def _judge(page: Page, fold: int, classifiers: dict[str, TileClassifier]) -> _TestedPage:
    ranks = tile_ranks(page.grey)
    n_rows, n_columns = page.is_text.shape
    found = {}
    for method, classifier in classifiers.items():
        chances = classifier.probabilities(ranks)
        for stage in (FINAL, SMOOTHED):
            found[stage, method] = decide(chances, stage == SMOOTHED)[:n_rows, :n_columns]
    return _TestedPage(page, fold, found)


def _scores(tested: list[_TestedPage], split: str, n_selected: float) -> list[dict[str, Any]]:
    is_text = np.hstack([each.page.is_text.ravel() for each in tested])
    right: dict[tuple[str, str], NDArray[Any]] = {
        key: np.hstack([each.found[key].ravel() for each in tested]) == is_text
        for key in tested[0].found
    }
    classes = {None: np.ones_like(is_text), "text": is_text, "other": ~is_text}
    common = {"split": split, "descriptor": DESCRIPTOR, "n_all": N_PATTERNS}
    return [
        common
        | {"stage": stage, "class_name": name, "n_tested": tiles.sum(), "n_selected": n_selected}
        | {f"accuracy_{m}": right[stage, m][tiles].mean() for m in ("all", *METHODS)}
        for stage in (FINAL, SMOOTHED)
        for name, tiles in classes.items()
        if tiles.any()
    ]


def _page_rows(tested: list[_TestedPage]) -> list[dict[str, Any]]:
    step = -(-len(tested) // _N_OVERLAYS)
    return [
        {
            "page": page.name,
            "book": page.book,
            "fold": fold,
            "n_tiles": page.is_text.size,
            "text_share": page.is_text.mean(),
            "accuracy_all": (found[FINAL, "all"] == page.is_text).mean(),
            "accuracy_selected": (found[FINAL, "selected"] == page.is_text).mean(),
            "accuracy_smoothed": (found[SMOOTHED, "selected"] == page.is_text).mean(),
            "overlay": None if number % step else _overlay(page, found[SMOOTHED, "selected"]),
        }
        for number, (page, fold, found) in enumerate(tested)
    ]


def _overlay(page: Page, found: Flags) -> bytes:
    small = rescale(page.grey, min(1, _OVERLAY_HEIGHT / max(page.grey.shape)))
    mask, truth = (spread_tiles(t, page.grey.shape, small.shape) for t in (found, page.is_text))
    return encode_picture(draw_overlay(small, mask, truth), "JPEG")
