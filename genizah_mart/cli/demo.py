"""The `demo` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

from genizah_mart.cli.find import print_candidates
from genizah_mart.cli.identify import print_identified
from genizah_mart.cli.output import print_frame
from genizah_mart.support.progress import log
from genizah_mart.support.system import shell_word


def demo(
    images: Annotated[int, Option(min=500, max=5_000_000, help="The corpus's size.")] = 10_000,
    seed: Annotated[int, Option(min=0, max=2**32 - 1, help="Seeds every random draw.")] = 1,
    mart: Annotated[Path, Option(help="The mart's file.")] = Path("data/demo.duckdb"),
) -> None:
    """Refresh, study, find and identify on a synthetic corpus. It ignores genizah.toml."""
    from genizah_mart.api.demo import DemoMart

    made_up = DemoMart(mart, seed)
    print_frame(made_up.build(images), "table", f"Published {mart}")
    print_frame(made_up.study(), "table", "Synthetic data")
    print_candidates(made_up.find(), "table")
    print(f"\nThe text of {made_up.torn_leaf}, a synthetic leaf with a simulated tear and errors")
    print_identified(made_up.text(made_up.torn_leaf))
    log.info("Next: genizah-mart dashboard --mart %s", shell_word(str(mart)))
