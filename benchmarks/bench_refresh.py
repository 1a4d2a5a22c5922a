"""Refreshes

Each row is one whole `genizah-mart` process, start-up included, and its memory includes that of its
workers. The rows with a peer are the quickest of three, taken in turn with release 0.1.0 where git
has it. For the large join, 300 classmarks of that corpus are made into one join. The idle `run`
follows one that did its steps. Only a second refresh of one mart finds a cache. The changed table
is a made-up one of 50 rows, and its times are the quickest of three.
"""

import io
import shutil
import subprocess
import tarfile
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

from benchmarks.harness import (
    REPOSITORY,
    SCRATCH,
    Row,
    best_command,
    command,
    synthetic_flags,
    whole_flags,
    whole_mart,
    whole_refresh,
)

N_IMAGES = 250_000
LARGE_JOIN = 300
RELEASE = "813bbc0"
KINDS = {"--manifests": "iiif"}


def run() -> Iterator[Row]:
    versions = [REPOSITORY, *_release()]
    yield _beside_release("Refresh, 250,000 synthetic images", versions)
    yield _beside_release("The same again, with nothing changed", versions)
    yield _large_join()
    yield whole_refresh()
    yield from _after_changes()
    yield _idle_run()


def _release() -> list[Path]:
    archive = subprocess.run(["git", "archive", RELEASE], cwd=REPOSITORY, capture_output=True)
    if archive.returncode:
        return []
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(SCRATCH / "release", filter="data")
    return [SCRATCH / "release"]


def _beside_release(work: str, versions: list[Path]) -> Row:
    """The first call makes three marts with each version, and the second refreshes those."""
    rows: list[list[Row]] = [[] for _ in versions]
    for turn in range(3):
        for number, code in enumerate(versions):
            flags = [*synthetic_flags(N_IMAGES), "--mart", SCRATCH / f"fgp-{number}-{turn}.duckdb"]
            rows[number].append(command(work, "refresh", *flags, code=code))
    ours, *peers = (min(each, key=lambda row: row.seconds) for each in rows)
    return ours._replace(peer="Release 0.1.0", peer_seconds=peers[0].seconds) if peers else ours


def _large_join() -> Row:
    *images, _, joins = synthetic_flags(N_IMAGES)
    members = "".join(f"0\tS{number:07}\n" for number in range(1, LARGE_JOIN + 1))
    longer = SCRATCH / "large-join.txt"
    shutil.copy(str(joins), longer)
    with longer.open("a") as file:
        file.write(members)
    flags = [*images, "--joins", longer, "--mart", SCRATCH / "large-join.duckdb"]
    return command("Refresh, synthetic, with one join of 300 classmarks", "refresh", *flags)


def _after_changes() -> Iterator[Row]:
    folder = SCRATCH / "changes"
    folder.mkdir()
    columns = "".join(f"{name} = '{name}'\n" for name in ("classmark", "height", "description"))
    (folder / "genizah.toml").write_text(f"unit = 'cm'\n[columns]\n{columns}", encoding="utf-8")
    flags = [*whole_flags(), "--table", "own.csv", "--mart", whole_mart("changes")]
    others = "".join(f"T-S 12.{n},15,Letter about flax\n" for n in range(2, 51))

    def refresh(work: str, height: int, chapter: int) -> Row:
        rows = f"classmark,height,description\nT-S 12.1,{height},Genesis {chapter}:1\n{others}"
        Path("own.csv").write_text(rows, encoding="utf-8")
        return command(f"Refresh, all the public sources, {work}", "refresh", *flags)

    edits = {
        "with nothing changed": [(20, 1)] * 3,
        "after one size in a table changed": [(21, 1), (22, 1), (23, 1)],
        "after one description in a table changed": [(23, 2), (23, 3), (23, 4)],
    }
    with chdir(folder):
        refresh("with no cache", 20, 1)
        rows = [[refresh(work, *row) for row in turns] for work, turns in edits.items()]
    return (min(turns, key=lambda row: row.seconds) for turns in rows)


def _idle_run() -> Row:
    folder = SCRATCH / "job"
    folder.mkdir()
    sources = (str(flag).split("=", 1) for flag in whole_flags())
    entries = (f"[[sources]]\nkind = '{KINDS.get(k, k[2:])}'\npath = '{p}'\n" for k, p in sources)
    (folder / "genizah.toml").write_text(
        f"mart = '{whole_mart('job')}'\n{''.join(entries)}", encoding="utf-8"
    )
    with chdir(folder):
        command("run", "run")
        return best_command("`run` with nothing to do, all the public sources", "run")
