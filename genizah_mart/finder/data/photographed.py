"""What a photograph tells of a fragment that is in no catalogue."""

from pathlib import Path

from genizah_mart.errors import GenizahError
from genizah_mart.finder.data.newcomer import Newcomer
from genizah_mart.photographs.given import examine_given
from genizah_mart.support.progress import log


def with_photograph(newcomer: Newcomer | None, path: Path) -> Newcomer:
    """The newcomer with its handwriting, and with the lines and size that the user did not give."""
    measured, handwriting = examine_given(path)
    if not handwriting:
        cause = f"{path} shows no handwriting to compare: that takes a few lines of clear writing."
        if not newcomer:
            raise GenizahError(f"{cause} Try the other side, or a larger picture.")
        log.warning(cause)
        return newcomer
    if measured.doubt:
        log.warning("No size is taken from %s, since %s.", path, measured.doubt)
    found = Newcomer(n_lines=measured.n_lines, photograph=path)
    if measured.pixels_per_cm and measured.height and measured.width:
        cm, n_leaves = 1 / measured.pixels_per_cm, 1 + bool(measured.is_bifolio)
        found = found._replace(
            height_cm=measured.height * cm, width_cm=measured.width * cm / n_leaves
        )
    given = (newcomer or Newcomer())._asdict()
    return found._replace(**{name: value for name, value in given.items() if value is not None})
