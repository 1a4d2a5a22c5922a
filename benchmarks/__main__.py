"""Run benchmarks and rewrite their sections of docs/evaluation/benchmarks.md.

`python -m benchmarks` runs all of them, and `python -m benchmarks trees finder` runs two.
"""

import importlib
import os
import platform
import re
import sys
from pathlib import Path

from benchmarks.harness import MissingInputError, Row

FOLDER = Path(__file__).parent
PAGE = FOLDER.parent / "docs" / "evaluation" / "benchmarks.md"
INTRODUCTION = """\
# Benchmarks

`make benchmarks` runs everything here and rewrites this page; `python -m benchmarks NAME` does one
section. A peer runs beside us in the same run, on the same input. *Ratio* is its time over ours.
"""


def _seconds(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f} s" if value >= 100 else f"{value:.3g} s"


def _ratio(value: float) -> str:
    return f"{value:,.1f}×" if value >= 1 else f"{value:.2g}×"


def _cells(row: Row) -> dict[str, str]:
    return {
        "Work": row.work,
        "Ours": _seconds(row.seconds),
        "Peer": row.peer,
        "Peer's time": _seconds(row.peer_seconds),
        "Ratio": _ratio(row.peer_seconds / row.seconds) if row.peer_seconds else "",
        "Peak memory": f"{row.peak_mb:,.0f} MB" if row.peak_mb else "",
        "Note": row.note,
    }


def _section(name: str) -> str:
    module = importlib.import_module(f"benchmarks.bench_{name}")
    title, _, method = (module.__doc__ or name).partition("\n")
    table = []
    for row in module.run():
        table.append(_cells(row))
        print(*filter(None, table[-1].values()), sep=" | ", flush=True)
    used = [heading for heading in table[0] if any(cells[heading] for cells in table)]
    lines = [used, ["---"] * len(used), *([cells[heading] for heading in used] for cells in table)]
    machine = f"{os.cpu_count()} {platform.machine()} cores, Python {platform.python_version()}"
    return "\n\n".join(
        [
            f"## {title.rstrip('.')}",
            method.strip(),
            "\n".join(f"| {' | '.join(line)} |" for line in lines),
            f"`python -m benchmarks {name}`, on {machine}.\n",
        ]
    )


def _record(name: str, section: str) -> None:
    present = re.split(r"\n(?=## )", PAGE.read_text(encoding="utf-8"))[1:] if PAGE.exists() else []
    others = [text for text in present if f"`python -m benchmarks {name}`" not in text]
    PAGE.write_text("\n".join([INTRODUCTION, *sorted([*others, section])]), encoding="utf-8")


def main() -> None:
    known = sorted(path.stem.removeprefix("bench_") for path in FOLDER.glob("bench_*.py"))
    if not set(sys.argv[1:]) <= set(known):
        sys.exit(f"Choose among: {', '.join(known)}")
    for name in sys.argv[1:] or known:
        try:
            _record(name, _section(name))
        except MissingInputError as error:
            print(f"Skipped {name}: {error}", file=sys.stderr)


if __name__ == "__main__":
    main()
