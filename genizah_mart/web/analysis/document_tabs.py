"""The three tabs of the Documents page."""

from collections.abc import Sequence
from typing import Any

import polars as pl
import streamlit as st

from genizah_mart.web import data, frame, show, words
from genizah_mart.web.analysis import document_charts, runs

_DESCRIPTORS = {
    "pixels": "Pixels",
    "patterns_2x3": "2×3 patterns, 3 levels",
    "patterns_3x3": "3×3 patterns, 2 levels",
    "zernike": "Zernike moments",
    "r_signature": "R-signature",
    "zipf": "Zipf features",
}
_METHODS = {"selected": "Selected", "random": "Random", "information": "Mutual information"}
_LEVELS = {"patterns_2x3": 3, "patterns_3x3": 2}
_SCORES: show.Columns = {
    "n_selected": ("Features kept", "1"),
    "all_features": ("All features", "percent"),
    "selected": ("Selected", "percent"),
    "random": ("Random", "percent"),
    "mutual_information": ("Mutual information", "percent"),
}
_CONTROLS = "*Random* and *Mutual information* are controls with as many features as were selected."
_TOTAL = pl.col("class_name").is_null()
_MOST_PICTURES = 40


def digits() -> None:
    """Tables 1 and 2, and the chosen pixels or patterns."""
    run_id, scores = _open_run("digits")
    st.subheader("Recognition before and after selection", anchor=False)
    totals = scores.filter(_TOTAL).with_columns(pl.col("descriptor").replace(_DESCRIPTORS))
    sizes = {"n_all": ("Features", "count"), "features_change": ("Change in features", "percent")}
    _scores(totals, {"descriptor": "Descriptor", **sizes})
    st.subheader("What was chosen", anchor=False)
    options = {name: label for name, label in _DESCRIPTORS.items() if name in scores["descriptor"]}
    descriptor = show.select("Descriptor", options, "of")
    _chosen(run_id, descriptor)
    st.subheader("Class by class", anchor=False)
    show.table(scores.filter(~_TOTAL, descriptor=descriptor), {"class_name": "Class", **_SCORES})
    st.caption("Each class has features of its own, and is recognised with the union of them all.")
    _history(run_id, descriptor)


def dropcaps() -> None:
    """Tables 3 and 4, the chosen patterns, and where they lie on the Zipf graph."""
    run_id, scores = _open_run("dropcaps")
    classes = data.load("documents/classes", run_id=run_id)
    _gallery(classes["picture"], [f"{name} ({n})" for name, n, *_ in classes.iter_rows()], 150)
    st.subheader("Selected patterns against the seven Zipf features", anchor=False)
    named = scores.with_columns(pl.col("class_name").fill_null("All styles"))
    zipf = named.filter(descriptor="zipf").select("split", "class_name", zipf="all_features")
    final = named.filter(descriptor="patterns_2x3", stage="final")
    rivals = final.join(zipf, on=["split", "class_name"], maintain_order="left")
    leading: show.Columns = {
        "split": "Held out by",
        "class_name": "Style",
        "n_tested": ("Images", "count"),
    }
    _scores(rivals, leading, {"zipf": ("Zipf", "percent")})
    with st.expander("Round by round"):
        rounds = scores.filter(_TOTAL, descriptor="patterns_2x3")
        show.table(rounds, {"split": "Held out by", "stage": "Round", **_SCORES})
    st.subheader("The chosen patterns", anchor=False)
    _chosen(run_id, "patterns_2x3")
    st.subheader("Zipf graph", anchor=False)
    show.chart(
        document_charts.zipf_graph(data.load("documents/zipf", run_id=run_id)),
        "Each line is a style. The points are the chosen patterns at their mean rank in that "
        "style: the farther right, the rarer.",
    )


def text() -> None:
    """Accuracy on held-out pages, their overlays, and the chosen patterns."""
    run_id, scores = _open_run("text")
    st.subheader("Tiles of held-out pages", anchor=False)
    named = scores.with_columns(
        pl.col("stage").replace({"final": "Tile by tile", "smoothed": "Smoothed"}),
        pl.col("class_name").fill_null("all"),
    )
    _scores(named, {"stage": "Decision", "class_name": "Tiles", "n_tested": ("Count", "count")})
    st.subheader("Pages", anchor=False)
    pages = data.load("documents/pages", run_id=run_id).drop_nulls("overlay")
    book = show.select("Book", {name: name for name in pages["book"]}, "book")
    shown = pages.filter(book=book)
    labels = [f"{row['page']}\n{row['accuracy_smoothed']:.1%} right" for row in shown.to_dicts()]
    _gallery(shown["overlay"], labels, 250)
    st.caption(
        "Orange is the text found by a classifier that never saw the page. Blue outlines the tiles "
        "that its ALTO or PAGE file calls text. For your own scans:"
    )
    frame.command("documents detect FOLDER")
    st.subheader("The chosen patterns", anchor=False)
    _chosen(run_id, "patterns_2x3")


def _open_run(kind: str) -> tuple[int, pl.DataFrame]:
    """The run that the user picks, and its scores. Without one, the page ends."""
    made = {run["run_id"]: run for run in data.load("documents/sets", kind=kind).to_dicts()}
    if not made:
        frame.stop(f"{kind} run", f"documents {kind} FOLDER")
    names = {
        i: f"Run {i}: {run['source']}" + (f", budget {run['budget']}" if run["budget"] else "")
        for i, run in made.items()
    }
    run = made[runs.choose("Run", names, kind)]
    skipped = f" {run['n_skipped']:,} more could not be read." if run["n_skipped"] else ""
    st.text(
        f"{words.counted(run['n_images'], 'image')} in {run['source']}.{skipped} {run['protocol']}"
    )
    if run["caveat"]:
        with st.container(border=True):
            st.text(run["caveat"])
    return run["run_id"], data.load("documents/scores", run_id=run["run_id"])


def _scores(rows: pl.DataFrame, leading: show.Columns, last: show.Columns | None = None) -> None:
    show.table(rows, {**leading, **_SCORES, **(last or {})})
    st.caption(_CONTROLS)


def _chosen(run_id: int, descriptor: str) -> None:
    """The union beside its controls and each class's own features, drawn as befits them."""
    features = data.load("documents/features", run_id=run_id, descriptor=descriptor)
    classes = data.load("documents/classes", run_id=run_id)
    unions = {
        label: features.filter(_TOTAL, method=method)["name"].to_list()
        for method, label in _METHODS.items()
    }
    own = {
        name: features.filter(class_name=name)["name"].to_list() for name in classes["class_name"]
    }
    if descriptor == "pixels":
        mean = document_charts.mean_picture(classes["picture"])
        for pictures, sets, width in (([mean] * 3, unions, 200), (classes["picture"], own, 130)):
            maps = list(map(document_charts.pixel_map, pictures, sets.values()))
            _gallery(
                maps,
                [f"{label}\n{words.counted(len(names), 'pixel')}" for label, names in sets.items()],
                width,
            )
        st.caption("The chosen pixels, in ochre, on the mean image of all classes and of each.")
        return
    sets = unions | {f"Selected for {name}": names for name, names in own.items() if names}
    names = sets[show.select("Features", {s: f"{s}: {len(sets[s])}" for s in sets}, "features")]
    if descriptor in _LEVELS:
        st.image(document_charts.pattern_sheet(names, _LEVELS[descriptor]), output_format="PNG")
    else:
        st.text("  ".join(names))


def _history(run_id: int, descriptor: str) -> None:
    st.subheader("Round by round", anchor=False)
    rounds = data.load("documents/rounds", run_id=run_id, descriptor=descriptor)
    show.chart(
        document_charts.round_history(rounds),
        "Each point is one genetic search for a class against the rest. A cross is a round that "
        "was undone, because the balanced accuracy of the features' mean vote fell.",
    )


def _gallery(pictures: Sequence[Any] | pl.Series, labels: Sequence[str], width: int) -> None:
    with st.container(horizontal=True):
        for picture, label in zip(pictures[:_MOST_PICTURES], labels, strict=False):
            with st.container(width=width, gap=None):
                st.image(picture, width=width)
                st.text(label)
    if len(labels) > _MOST_PICTURES:
        st.caption(f"The first {_MOST_PICTURES} of {len(labels):,}.")
