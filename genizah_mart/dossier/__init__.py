"""One self-contained, printable HTML page on some fragments, to send or cite."""

import datetime
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path

from genizah_mart import rendering
from genizah_mart.dossier import pictures


def render(draw_arrangement: Callable[[str], bytes], **views: object) -> str:
    """The page of the `views` that `Mart.dossier` has chosen. It reads nothing else of the mart."""
    templates = rendering.environment([Path(__file__).with_name("templates")], has_pages=False)
    return templates.get_template("dossier.html").render(
        views,
        photographs=pictures.photographs,
        arrangement=partial(pictures.arrangement, draw_arrangement),
        today=datetime.date.today(),
        version=version("genizah-mart"),
    )
