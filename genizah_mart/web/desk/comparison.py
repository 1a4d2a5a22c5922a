"""Two fragments side by side, with the evidence for a join and a place for a verdict."""

from collections.abc import Mapping, Sequence

import streamlit as st

from genizah_mart.web import data, show, words
from genizah_mart.web.data import Row
from genizah_mart.web.desk import decisions, outlines


def compare(first: str, second: str, found: Row, afterwards: Mapping[str, str]) -> None:
    """`found` is the finder's row for the pair, if it has one.

    `afterwards` is what a verdict changes in the URL.
    """
    images = [found.get("image_id"), found.get("candidate_image_id")]
    fragments = data.load("desk/fragments", ids=[first, second], images=images).to_dicts()
    left, right = st.columns([5, 3], gap="large")
    with right:
        with st.container(border=True):
            _evidence(found)
            _statements(first, second)
        decisions.form(fragments[0], fragments[1], afterwards)
    with left:
        describe(fragments)


def describe(fragments: Sequence[Row]) -> None:
    """Outlines, and all that the mart says of one or two fragments."""
    outlines.draw(fragments)
    # Not in the URL: a shared link must not make a browser contact the library.
    with_photographs = any(f["image_url"] for f in fragments) and st.toggle(
        "Show the library's photographs",
        key="photographs",
        help="Your browser then fetches them from the address in the catalogue record.",
    )
    each = [_facts(fragment) for fragment in fragments]
    headings = dict.fromkeys(heading for facts in each for heading in facts)
    facts = {heading: [facts.get(heading) for facts in each] for heading in headings}
    st.html(
        show.render(
            "facts.html",
            fragments=fragments,
            facts={heading: values for heading, values in facts.items() if any(values)},
            with_photographs=with_photographs,
        )
    )


def _facts(f: Row) -> dict[str, str | None]:
    size = f"{_number(f['height_cm'])} × {_number(f['width_cm'])} cm"
    if f["is_bifolio"]:
        size += f", bifolium; one leaf {_number(f['leaf_width_cm'])} cm wide"
    margins = zip(("left", "right", "top", "bottom"), f["margins_cm"], strict=True)
    return {
        "Title": f["title"],
        "Description": f["description"],
        "Size": size if f["height_cm"] or f["width_cm"] else None,
        "Lines": f["layout_text"] or (None if f["n_lines"] is None else _number(f["n_lines"])),
        "Line height": f["line_height_cm"] and f"{f['line_height_cm']:.2f} cm",
        "Line spacing": f["line_spacing_cm"] and f"{f['line_spacing_cm']:.2f} cm",
        "Margins": ", ".join(f"{side} {cm:.1f} cm" for side, cm in margins if cm is not None),
        "Surviving": f["completeness"] and f"{f['completeness']:.0%} of the leaf",
        "Image": f"{f['image_id']}, one of {f['n_images']}" if f["n_images"] > 1 else None,
        "Leaves": f["extent_text"],
        "Material": f["support_text"] or f["material"],
        "Condition": f["condition"],
        "Language": f["language"],
        "Author": f["authors"],
        "Scribe": f["scribes"],
        "Place": f["place"],
        "Date": f["date_text"],
        "Notes": f["notes"],
        "Known to join": f["partners"],
    } | dict(f["extras"])


def _number(value: float | None) -> str:
    return "?" if value is None else f"{round(value, 1):g}"


def _evidence(found: Row) -> None:
    if not found:
        st.caption("This pair is not among the finder's open suggestions.")
        return
    evidence, flags = (
        [point[0].upper() + point[1:] for point in (found[name] or "").split("; ") if point]
        for name in ("evidence", "flags")
    )
    st.html(show.render("evidence.html", score=found["score"], evidence=evidence, flags=flags))


def _statements(first: str, second: str) -> None:
    for source, sentence in data.load("desk/statements", first=first, second=second).rows():
        said = show.directed(f"{words.STATED_IN[source]}: “{sentence}”")
        st.html(f'<div class="gm-aside">{said}</div>')
