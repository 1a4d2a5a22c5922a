"""The error that commands show as a message, without a traceback."""

from collections.abc import Iterable
from itertools import islice

# How many of its rejected rows the log keeps of a refresh that fails.
MOST_FAILED_ROWS = 200
# For a BusyError. It is sysexits.h's EX_TEMPFAIL: nothing is wrong, try again later.
BUSY_EXIT_CODE = 75


class GenizahError(Exception):
    """A problem that the user can fix. Its text names the place, the cause and the remedy."""


class UnseenVerdictError(GenizahError):
    """A verdict was refused, because the pair has gained one that its author had not seen."""


class BusyError(GenizahError):
    """Another job is running on this mart."""


class UnreadableError(GenizahError):
    """A source with too many bad rows. `rows` are the first of them, as in `rejected_rows`."""

    def __init__(self, message: str, rows: Iterable[dict[str, object]] = ()) -> None:
        super().__init__(message)
        self.rows = list(islice(rows, MOST_FAILED_ROWS))


def as_reason(error: BaseException) -> str:
    """What a log says of a failure."""
    return str(error) if isinstance(error, GenizahError) else repr(error)
