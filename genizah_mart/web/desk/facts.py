"""What the mart says of one fragment, or of two side by side."""

from collections.abc import Sequence

import streamlit as st

from genizah_mart.web import show
from genizah_mart.web.data import Row


def describe(fragments: Sequence[Row]) -> None:
    """A table of rows of the query `desk/fragments`."""
    each = [_facts(fragment) for fragment in fragments]
    headings = dict.fromkeys(heading for facts in each for heading in facts)
    facts = {heading: [facts.get(heading) for facts in each] for heading in headings}
    given = {heading: values for heading, values in facts.items() if any(values)}
    st.html(show.render("facts.html", fragments=fragments, facts=given))


def _facts(f: Row) -> dict[str, str | None]:
    size = f"{_number(f['height_cm'])} × {_number(f['width_cm'])} cm"
    if f["is_bifolio"]:
        size += f", bifolium; one leaf {_number(f['leaf_width_cm'])} cm wide"
    margins = zip(("left", "right", "top", "bottom"), f["margins_cm"], strict=True)
    return {
        "Library": f["library"],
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
