"""One self-contained, printable HTML page on some fragments, to send or cite."""

import datetime
from collections.abc import Sequence
from importlib.metadata import version
from itertools import combinations
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection
from jinja2 import Environment, PackageLoader, StrictUndefined

from genizah_mart.dossier import pictures
from genizah_mart.errors import GenizahError
from genizah_mart.finder.serving.live import pair_evidence
from genizah_mart.mart.fragment_sections import sections
from genizah_mart.mart.frames import frame
from genizah_mart.mart.lookup import fragment_id
from genizah_mart.mart.storage.reading import connect
from genizah_mart.mart.storage.snapshot import read_info
from genizah_mart.support.files import replacing

MAX_FRAGMENTS = 300
# Of more fragments than this, only the first is compared with the others.
_ALL_PAIRS_UP_TO = 5

Row = dict[str, Any]


def write(mart: Path, file: Path, classmarks: Sequence[str], *, overwrite: bool, seed: int) -> None:
    if file.suffix.lower() not in (".html", ".htm"):
        raise GenizahError(f"Give the file first, with the ending .html, and not '{file}'.")
    if file.exists() and not overwrite:
        raise GenizahError(f"{file} exists. Name another file, or replace it with --overwrite.")
    page = render(mart, classmarks, seed)
    with replacing(file) as draft:
        draft.write_text(page, encoding="utf-8")


def render(mart: Path, classmarks: Sequence[str], seed: int = 1) -> str:
    """The page: each pair's evidence or one fragment's candidates, and all that `show` has."""
    if not 0 < len(classmarks) <= MAX_FRAGMENTS:
        raise GenizahError(f"A dossier is on 1 to {MAX_FRAGMENTS} fragments. Name that many.")
    with connect(mart) as connection:
        ids = list(dict.fromkeys(fragment_id(connection, text) for text in classmarks))
        fragments = {
            id_: {name: rows.to_dicts() for name, rows in sections(connection, id_).items()}
            for id_ in ids
        }
        alone = frame(connection, "dossier/best_candidates", ids[:1]) if len(ids) == 1 else None
        content = {
            "info": read_info(connection),
            "pairs": _pairs(connection, ids, seed),
            "candidates": [] if alone is None else alone.to_dicts(),
            "opinions": frame(connection, "dossier/opinions", {"ids": ids}).to_dicts(),
            "sources": connection.execute(
                "select name, credit, licence, date from sources"
            ).fetchall(),
        }
    said = (tuple(row.items()) for each in fragments.values() for row in each["statements"])
    templates = Environment(
        loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined
    )
    return templates.get_template("dossier.html").render(
        content,
        fragments=fragments,
        names={id_: each["fragment"][0]["classmark"] for id_, each in fragments.items()},
        statements=[dict(row) for row in dict.fromkeys(said)],
        pictures=pictures.Pictures(mart),
        today=datetime.date.today(),
        version=version("genizah-mart"),
    )


def _pairs(connection: DuckDBPyConnection, ids: list[str], seed: int) -> list[Row]:
    pairs = list(combinations(ids, 2))[: None if len(ids) <= _ALL_PAIRS_UP_TO else len(ids) - 1]
    return [
        frame(connection, "dossier/standing", {"first": a, "second": b}).row(0, named=True)
        | {"ids": (a, b), "evidence": pair_evidence(connection, a, b, seed).to_dicts()}
        for a, b in pairs
    ]
