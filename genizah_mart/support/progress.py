"""Progress of long work, shown on standard error so that output stays fit for a pipe."""

import logging
import time
from collections.abc import Iterable, Iterator
from operator import length_hint
from typing import TypeVar

Item = TypeVar("Item")

LOG_SECONDS = 30

# The command line shows this logger's INFO records. As a library, the package is silent.
log = logging.getLogger("genizah_mart")


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Yield `items` under a progress bar or, where there is no terminal, with lines in the log."""
    from rich.console import Console
    from rich.progress import track as bar

    console = Console(stderr=True)
    if console.is_terminal and log.isEnabledFor(logging.INFO):
        yield from bar(items, description, total=total, console=console, transient=True)
    else:
        yield from _logged(items, description, total or length_hint(items))


def _logged(items: Iterable[Item], description: str, total: int) -> Iterator[Item]:
    log.info(description)
    logged_at = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if time.monotonic() - logged_at > LOG_SECONDS:
            log.info("  %d of %s", done, total or "?")
            logged_at = time.monotonic()
