"""A synthetic corpus in FGP's format, from a model of books, leaves, damage and measuring noise.

A book fixes the page, the ruling and the hand. Its leaves are scattered over classmarks, torn,
photographed on both sides and measured with error. The sizes were chosen so that differences
between random images spread like those in Table 5.1 of the thesis, and for nothing else: how
well joins can be told apart here says nothing about the real Genizah.
"""

from pathlib import Path

import numpy as np
import polars as pl

from genizah_mart.errors import GenizahError
from genizah_mart.sources.measured.fgp import IMAGE_FIELDS

Columns = dict[str, np.ndarray]

THESIS_IMAGES = 240_876
THESIS_JOIN_ROWS = 13_000
FEWEST_IMAGES = 100
MOST_IMAGES = 5_000_000

# The labels of the thesis's listing, spelt as there. The last three describe a blank side.
_QUALITIES = pl.Series(
    [
        "good",
        "Noisy",
        "stdRowsHeight less than 5",
        "Problematic",
        "SuspectedProblemtic",
        None,
        "Empty",
        "suspectedEmpty",
        "NotText",
    ]
)
_WRITTEN_SHARES = [0.66, 0.1, 0.09, 0.05, 0.05, 0.05]
_BLANK_SHARES = [0.5, 0.35, 0.15]


def write_corpus(folder: Path, n_images: int, seed: int) -> tuple[Path, Path]:
    """Write IMAGES.TXT and JOINS.TXT, and return their paths.

    `n_images` images pass the thesis's filter; intact leaves and images without a usable
    resolution come on top. TRUTH.TXT gives every classmark's book, so it also holds the joins
    that JOINS.TXT does not know.
    """
    if not FEWEST_IMAGES <= n_images <= MOST_IMAGES:
        raise GenizahError(
            f"A synthetic corpus holds {FEWEST_IMAGES} to {MOST_IMAGES:,} images, "
            f"not {n_images:,}. Ask for a number in that range."
        )
    rng = np.random.default_rng(seed)
    book_of = _scatter(rng, n_classmarks=int(n_images * 0.55) + 60)
    leaves = _leaves(rng, _books(rng, int(book_of.max()) + 1), book_of)
    images = _up_to(_photograph(rng, _sides(rng, leaves)), n_images)
    classmarks = images.group_by("classmark", maintain_order=True).agg(
        pl.col("book").first(), n_kept=pl.col("is_kept").sum().cast(pl.Int64)
    )

    folder.mkdir(parents=True, exist_ok=True)
    paths = folder / "IMAGES.TXT", folder / "JOINS.TXT"
    _as_fgp(images).write_csv(paths[0], separator="\t", include_header=False)
    joins = _known_joins(rng, classmarks, _join_rows_wanted(n_images))
    joins.write_csv(paths[1], separator="\t", include_header=False)
    truth = classmarks.select(BOOK_ID="book", INV_ID=_inventory_id())
    truth.write_csv(folder / "TRUTH.TXT", separator="\t")
    return paths


def _scatter(rng: np.random.Generator, n_classmarks: int) -> np.ndarray:
    """The book of each classmark. Many books survive in one classmark, and a few in a dozen."""
    sizes = rng.geometric(0.5, n_classmarks)
    return rng.permutation(np.repeat(np.arange(n_classmarks), sizes)[:n_classmarks])


def _books(rng: np.random.Generator, n: int) -> Columns:
    """Each book's page and ruling, in inches. Larger pages carry larger writing."""
    scale = rng.lognormal(0, 0.3, n)
    spacing = 0.38 * scale**0.5 * rng.lognormal(0, 0.36, n)
    return {
        "height": 9.0 * scale,
        "width": 6.1 * scale * rng.lognormal(0, 0.12, n),
        "spacing": spacing,
        "line_height": spacing * rng.uniform(0.35, 0.7, n),
        "top": 0.8 * scale * rng.lognormal(0, 0.35, n),
        "bottom": 1.05 * scale * rng.lognormal(0, 0.35, n),
        "inner": 0.7 * scale * rng.lognormal(0, 0.3, n),
        "outer": 1.1 * scale * rng.lognormal(0, 0.3, n),
        "decay": rng.beta(1.1, 3.6, n),
        "bifolio_share": rng.beta(0.6, 1.5, n),
    }


def _leaves(rng: np.random.Generator, books: Columns, book_of: np.ndarray) -> Columns:
    """One or more leaves per classmark. Leaves of a book decayed alike, but not equally."""
    classmark = np.repeat(np.arange(len(book_of)), rng.geometric(0.88, len(book_of)))
    n = len(classmark)
    leaf = {name: values[book_of[classmark]] for name, values in books.items()}
    loss = np.clip(leaf["decay"] * rng.lognormal(-0.05, 0.45, n), 0.002, 0.92)
    loss[rng.random(n) < 0.05] = 0
    # The loss is shared between holes, the height and the width; tears eat the margins first.
    shares = rng.dirichlet([1.5, 1.5, 1], n)
    for share, size, near, far in (0, "height", "top", "bottom"), (1, "width", "inner", "outer"):
        torn = leaf[size] * (1 - (1 - loss) ** shares[:, share])
        at_near = rng.beta(0.6, 0.6, n)
        leaf[size] = leaf[size] * rng.lognormal(0, 0.015, n) - torn
        leaf[near] = np.maximum(leaf[near] - torn * at_near, 0.05)
        leaf[far] = np.maximum(leaf[far] - torn * (1 - at_near), 0.05)
    hand = rng.lognormal(0, 0.04, n)
    return leaf | {
        "classmark": classmark,
        "book": book_of[classmark],
        "spacing": leaf["spacing"] * hand,
        "line_height": leaf["line_height"] * hand,
        "completeness": 1 - loss,
        "is_bifolio": rng.random(n) < leaf["bifolio_share"],
    }


def _sides(rng: np.random.Generator, leaves: Columns) -> Columns:
    """The recto and verso of each leaf, as a program that looks for a block of text sees them."""
    side = {name: np.repeat(values, 2) for name, values in leaves.items()}
    n = len(side["book"])
    is_verso = np.arange(n) % 2 == 1
    is_blank = rng.random(n) < np.where(is_verso, 0.12, 0.02)
    quality = np.where(
        is_blank,
        len(_WRITTEN_SHARES) + rng.choice(len(_BLANK_SHARES), n, p=_BLANK_SHARES),
        rng.choice(len(_WRITTEN_SHARES), n, p=_WRITTEN_SHARES),
    )
    error = np.where(is_blank, 0.5, np.where(quality < 3, 0.04, 0.2))

    # Faded text counts as margin, and so, mostly, does the second page of a bifolio.
    for size, near, far in ("height", "top", "bottom"), ("width", "inner", "outer"):
        for margin in near, far:
            faded = side[size] * rng.exponential(error * 0.5)
            side[margin] = np.minimum(side[margin] + faded, 0.47 * side[size])
    second_page = side["width"] * side["is_bifolio"]
    inner = side["inner"] + second_page * (rng.random(n) < 0.9)
    spacing = side["spacing"] * rng.lognormal(0, error)
    lines = (side["height"] - side["top"] - side["bottom"]) / spacing
    return side | {
        "quality": quality,
        "is_verso": is_verso,
        "height": side["height"] * rng.lognormal(0, 0.005, n),
        "width": (side["width"] + second_page) * rng.lognormal(0, 0.005, n),
        "left": np.where(is_verso, inner, side["outer"]),
        "right": np.where(is_verso, side["outer"], inner),
        "spacing": spacing,
        "line_height": side["line_height"] * rng.lognormal(0, 1.5 * error),
        "n_lines": np.rint(lines * np.where(is_blank, 0.2, 1)).astype(np.int64),
    }


def _photograph(rng: np.random.Generator, sides: Columns) -> pl.DataFrame:
    """Each image's resolution: stated by the camera, read off a grid, both, or unusable."""
    n = len(sides["book"])
    kind = rng.choice(5, n // 2, p=[0.6, 0.35, 0.01, 0.02, 0.02]).repeat(2)
    nominal = rng.choice([300, 400, 600], n // 2).repeat(2)
    nominal[kind == 3] = 1200
    true_dpi = nominal * rng.lognormal(0, 0.01, n)
    dpi = np.where(np.isin(kind, [0, 2, 3]), nominal, 0)
    grid = np.where(np.isin(kind, [1, 2]), true_dpi.round(1), 0)
    is_kept = (kind < 3) & (sides["completeness"] < 1)
    return pl.DataFrame(
        sides | {"true_dpi": true_dpi, "dpi": dpi, "grid": grid, "is_kept": is_kept}
    )


def _up_to(images: pl.DataFrame, n_kept: int) -> pl.DataFrame:
    return images.head(int(images["is_kept"].arg_true()[n_kept - 1]) + 1)


def _join_rows_wanted(n_images: int) -> float:
    """The thesis's share of joins. A smaller corpus gets a larger share, to leave some to learn."""
    size = n_images / THESIS_IMAGES
    return min(THESIS_JOIN_ROWS * max(size, size**0.5), n_images / 2)


def _known_joins(rng: np.random.Generator, classmarks: pl.DataFrame, n_rows: float) -> pl.DataFrame:
    """Scholars have found some classmarks of some books: enough for `n_rows` pairs of images."""
    found = classmarks.filter(rng.random(len(classmarks)) < 0.8)
    kept = pl.col("n_kept")
    books = (
        found.group_by("book")
        .agg("classmark", rows=(kept.sum() ** 2 - (kept**2).sum()) // 2)
        .filter(pl.col("rows") > 0)
        .sort("book")
    )
    books = books[rng.permutation(len(books))]
    known = books.filter(pl.col("rows").cum_sum() - pl.col("rows") < n_rows)
    members = known.with_row_index("JOIN_ID", offset=1).explode("classmark")
    return members.select("JOIN_ID", INV_ID=_inventory_id())


def _inventory_id() -> pl.Expr:
    return pl.format("S{}", (pl.col("classmark") + 1).cast(pl.String).str.zfill(7))


def _as_fgp(images: pl.DataFrame) -> pl.DataFrame:
    """The 28 fields of IMAGES.TXT, with lengths in pixels."""

    def pixels(inches: str, decimals: int = 0) -> pl.Expr:
        value = (pl.col(inches) * pl.col("true_dpi")).round(decimals)
        return value if decimals else value.cast(pl.Int64)

    number = pl.int_range(1, pl.len() + 1)
    side = pl.when("is_verso").then(pl.lit("v")).otherwise(pl.lit("r"))
    fold = pl.when("is_bifolio")
    fields = images.select(
        INV_ID=_inventory_id(),
        IMG_NAME=pl.format("synthetic_{}{}.jpg", (number + 1) // 2, side),
        FGPI_IMG_NUM=pl.format("C{}", number.cast(pl.String).str.zfill(7)),
        DPI="dpi",
        DPI_GRID="grid",
        RESZ_SCL=1,
        NUM_FRAG=1,
        INIT_BB_H=pixels("height") + 40,
        INIT_BB_W=pixels("width") + 40,
        BB_ARRAY=pl.lit("[20 20]"),
        FN_ROT_ANG=0,
        HEIGHT=pixels("height"),
        WIDTH=pixels("width"),
        BIF_LOCX1=fold.then(pixels("width") // 2),
        BIF_LOCX2=fold.then(pixels("width") // 2),
        BIF_LOCY1=fold.then(1),
        BIF_LOCY2=fold.then(pixels("height")),
        NUM_DESC=pl.col("n_lines") * 30,
        FRAG_QTY=_QUALITIES.gather(images["quality"]),
        N_TEXT_COMP=1,
        N_LINES="n_lines",
        AVG_LINE_H=pixels("line_height", 2),
        AVG_LINE_SPAC=pixels("spacing", 2),
        LEFT_MRGN=pixels("left"),
        RIGHT_MRGN=pixels("right"),
        TOP_MRGN=pixels("top"),
        BOTTOM_MRGN=pixels("bottom"),
        COMPLETENESS=pl.col("completeness").round(3).cast(pl.String).str.replace(r"\.", ","),
    )
    return fields.select(IMAGE_FIELDS)
