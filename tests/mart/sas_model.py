"""The thesis's DATA steps, one observation at a time. It shares no code with the product."""

from fractions import Fraction
from itertools import groupby
from operator import itemgetter

LENGTHS = "height width avg_line_h avg_line_spac left_mrgn right_mrgn top_mrgn bottom_mrgn".split()
DIFFERENCES = (
    "avg_line_h avg_line_spac top_mrgn bottom_mrgn left_mrgn right_mrgn height width "
    "width_written height_written n_lines"
).split()
# A missing number is less than any other in a comparison, and spreads through arithmetic.
MISSING = float("nan")


def number(row, field):
    try:
        return float(str(row.get(field, "")).replace(",", "."))
    except ValueError:
        return MISSING


def images_step(rows):
    for row in rows:
        dpi, grid = number(row, "dpi"), number(row, "dpi_grid")
        if number(row, "completeness") >= 1 or dpi >= 700 or not (dpi > 0 or grid > 0):
            continue
        out = {field: number(row, field) for field in [*LENGTHS, "n_lines", "completeness"]}
        for divisor in dpi, grid:
            if divisor > 0:
                out |= {field: out[field] / divisor for field in LENGTHS}
        folds = [number(row, f"bif_loc{end}") for end in ("x1", "x2", "y1", "y2")]
        yield out | {
            "inv_id": row["inv_id"],
            "image": row["fgpi_img_num"],
            "quality": row["frag_qty"],
            "bif": any(fold == fold for fold in folds[:3]) or abs(folds[3]) > 0,
            "width_written": out["width"] - (out["left_mrgn"] + out["right_mrgn"]),
            "height_written": out["height"] - (out["top_mrgn"] + out["bottom_mrgn"]),
        }


def merge(left, right, by):
    """MERGE ... BY after two stable sorts, keeping the keys that are in both."""
    key = itemgetter(by)
    partners = {value: list(rows) for value, rows in groupby(sorted(right, key=key), key)}
    for value, rows in groupby(sorted(left, key=key), key):
        if value not in partners:
            continue
        one, two, vector = iter(list(rows)), iter(partners[value]), {}
        while True:
            first, second = next(one, {}), next(two, {})
            if not first and not second:
                break
            vector = vector | first | second
            yield vector


def classmark_pairs(joins):
    listed = sorted((j, a, b) for j, ids in joins.items() for a in ids for b in ids if a < b)
    seen = set()
    for join, a, b in listed:
        if (a, b) not in seen:
            seen.add((a, b))
            yield {"join": join, "id_1": a, "id_2": b}


def nearest(value, places):
    """By exact arithmetic. SAS itself keeps the noise of its doubles, and the product does not."""
    return float(round(Fraction(value), places)) if value == value else None


def length(inches):
    """To nine places of centimetres, as a decimal number of inches where it is one."""
    if inches != inches:
        return None
    cm = round(Fraction(inches) * Fraction("2.54"), 9)
    exact = cm / Fraction("2.54")
    return float(exact) if exact == round(exact, 7) else float(cm) / 2.54


def features(one, two, is_join):
    labels = sorted((image["quality"].replace(" ", "") for image in (one, two)), key=str.encode)
    *lengths, lines = [abs(one[field] - two[field]) for field in DIFFERENCES]
    return (
        *(one["image"], two["image"], one["inv_id"], two["inv_id"], is_join),
        *map(length, lengths),
        nearest(lines, 9),
        nearest(one["completeness"] * two["completeness"], 12),
        int(one["bif"] == two["bif"]),
        f"{labels[1]}-{labels[0]}",
    )


def dataset(rows, joins):
    images = list(images_step(rows))
    half = len(images) // 2
    for one, two in zip(images[:half], images[half:], strict=False):
        if one["inv_id"] != two["inv_id"] and one["inv_id"]:
            yield features(one, two, False)
    pairs = list(classmark_pairs(joins))
    sides = [
        list(merge([{by: image["inv_id"], side: image} for image in images], pairs, by))
        for by, side in [("id_1", "one"), ("id_2", "two")]
    ]
    for row in merge(*sides, "join"):
        yield features(row["one"], row["two"], True)
