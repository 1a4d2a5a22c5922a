"""The labelled pairs, and the known joins behind them."""

import polars as pl
import streamlit as st

from genizah_mart.web import data, frame, naming, show, words
from genizah_mart.web.desk import lookup, outlines
from genizah_mart.web.holdings import mart_charts

_DRAWN_MEMBERS = 8


def choose_pairs() -> tuple[str, dict[str, object]]:
    """The feature to look at, and the parameters of `chosen_pairs`."""
    numeric = {words.feature(name).title: name for name in features if is_numeric(name)}
    with st.container(horizontal=True):
        name = st.selectbox(
            "Feature", features, format_func=words.label, key="feature", bind="query-params"
        )
        limit = show.narrow("Only pairs whose", list(numeric), "limit", anything="(no limit)")
        bounds = [
            st.number_input(
                label, value=None, key=key, bind="query-params", disabled=not limit, width=130
            )
            for label, key in (("is at least", "low"), ("and at most", "high"))
        ]
    limited = numeric[limit] if limit else name
    scale = words.feature(limited).scale
    low, high = (bound / scale if limit and bound is not None else None for bound in bounds)
    return name, {**narrowed, "limited": limited, "low": low, "high": high}


def is_numeric(name: str) -> bool:
    return not words.feature(name).is_nominal


def distributions() -> None:
    name, chosen = choose_pairs()
    counts = data.load_row("pair_counts", **chosen)
    st.text(
        f"{counts['n_joins']:,} joins and {counts['n_non_joins']:,} non-joins pass the filters."
    )
    left, right = st.columns([3, 2], gap="large")
    with left:
        if is_numeric(name):
            bins = data.load(
                "pair_histogram", feature=name, scale=words.feature(name).scale, **chosen
            )
            drawing = mart_charts.histogram(bins, name)
            tail = " The last bar also holds the largest 2% of values."
        else:
            drawing, tail = (
                mart_charts.levels(data.load("pair_levels", feature=name, **chosen), name),
                "",
            )
        show.chart(
            drawing,
            f"Each colour sums to 100%. The more they differ, the more the feature tells.{tail}",
        )
    if numeric := list(filter(is_numeric, features)):
        medians = data.load("pair_medians", features=numeric, **chosen)
        about = [words.feature(each) for each in medians["feature"]]
        scales = pl.Series([each.scale for each in about], dtype=pl.Float64)
        medians = medians.with_columns(
            pl.col("joins", "non_joins") * scales, feature=pl.Series([each.title for each in about])
        )
        with right:
            headings = {"joins": ("Joins", "2"), "non_joins": ("Non-joins", "2")}
            show.table(medians, {"feature": "Median of", **headings})


def listing() -> None:
    name, chosen = choose_pairs()
    kind = show.choice("Show", {"all": "All", "joins": "Joins", "others": "Non-joins"}, "kind")
    is_join = None if kind == "all" else kind == "joins"
    pairs = data.load("pair_list", feature=name, is_join=is_join, **chosen)
    show.table(*naming.pair_table(pairs, list(dict.fromkeys([name, *features]))), height=460)
    st.caption("Up to 500 pairs that pass the filters, from the lowest value of the feature up.")


def known_joins() -> None:
    groups = data.load("groups", **narrowed)
    if groups.is_empty():
        st.info("No known join passes these filters.")
        return
    sources = pl.col("sources").list.eval(pl.element().replace(words.STATED_IN)).list.join("; ")
    group = show.pick_row(
        groups.with_columns(sources),
        {
            "n_members": "Fragments",
            "subject": "Subject",
            "sources": "Known from",
            "classmarks": ("Classmarks", "wide"),
        },
        "join_id",
        key="join",
    )
    listed = words.part(groups.height, group["n_groups"], "known join")
    st.caption(f"{listed}, largest first. Select one to see it.")
    members = data.load("members", join_id=group["join_id"])
    drawn = members["fragment_id"].head(_DRAWN_MEMBERS).to_list()
    outlines.draw(data.load("desk/fragments", ids=drawn, images=[]).to_dicts(), width=1100)
    show.table(
        naming.in_words(members),
        {
            "classmark": "Fragment",
            "height_cm": ("Height (cm)", "1"),
            "width_cm": ("Width (cm)", "1"),
            "n_lines": "Lines",
            "source": "Known from",
            "sentence": ("In these words", "wide"),
        },
    )


info = frame.start("Pairs", "Known joins beside random pairs: what the classifiers learn from.")
frame.need_fragments(info)
with st.container(horizontal=True):
    collection = show.narrow("Collection", data.load_row("facets")["collections"], "collection")
    typed = lookup.box("With the fragment", "classmark", "Any")
narrowed = {
    "collection": collection,
    "fragment_id": lookup.fragment_id("classmark") if typed else None,
}
features = words.in_usual_order(data.load("features")["feature"])
views = {"Distributions": distributions, "List": listing, "Known joins": known_joins}
tab = show.tabs(*views)
if not features:
    frame.stop("measured pair, for want of known joins,", "refresh")
views[tab]()
