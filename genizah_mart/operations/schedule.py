"""Repeat `run` on a cron expression."""

import signal
import subprocess
import sys
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NoReturn

from genizah_mart.errors import BUSY_EXIT_CODE, GenizahError
from genizah_mart.mart.storage import store
from genizah_mart.operations.cron import parse_cron
from genizah_mart.support.progress import log
from genizah_mart.support.resources import query_text


def repeat(cron: str, command: list[str], mart: Path) -> NoReturn:
    """Run `command` whenever it is due, until stopped. Times that pass during a run are skipped.

    Each job is a process of its own, which reads the settings afresh and cannot crash this one.
    """
    times = parse_cron(cron)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    while True:
        due = times.next_time(datetime.fromtimestamp(time.time()))
        log.info("Next run: %s", due.isoformat(" ", "seconds"))
        # In short naps, because the clock may jump, or the machine sleep.
        while (left := due.timestamp() - time.time()) > 0:
            time.sleep(min(left, 30))
        started_at = store.now()
        code = subprocess.run(command, check=False).returncode
        if code not in (0, BUSY_EXIT_CODE):
            log.warning("The run failed with exit code %d. The schedule goes on.", code)
            error = f"It ended with exit code {code} before its first step. Check genizah.toml."
            entry = {"started_at": started_at, "finished_at": store.now(), "error": error}
            with suppress(GenizahError), store.writing(mart) as entries:
                entries.execute(query_text("jobs/record_crash"), entry)
