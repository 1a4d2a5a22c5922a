"""A mart of a few fragments, and what a user might add to it."""

import duckdb

from tests.support import cli, image, write_fgp

JOINS = {1: ["F0", "F1"], 2: ["F2", "F3"]}


def source(folder, n_fragments=20, joins=JOINS):
    """The flags of a refresh from `n_fragments` images, into the folder's mart."""
    images = [image(f"F{n}", f"I{n}", height=800 + n) for n in range(n_fragments)]
    return [*write_fgp(folder, images, joins), "--mart", folder / "mart.duckdb"]


def refresh(folder, *flags, **changes):
    cli("refresh", *source(folder, **changes), *flags)
    return folder / "mart.duckdb"


def add_verdict(mart, first, second, verdict="unsure", who="a test", note=""):
    decision = verdict.replace("_", "-")
    cli("verdict", first, second, decision, "--who", who, f"--note={note}", "--mart", mart)


def execute(mart, statements):
    """Act as any other DuckDB client would."""
    with duckdb.connect(mart) as connection:
        return connection.execute(statements).fetchall()
