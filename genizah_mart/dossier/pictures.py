"""A dossier's pictures, as data addresses. Without the extra `photographs` there are none."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np

from genizah_mart.errors import GenizahError
from genizah_mart.rendering.images import data_address

_SIDE = 900  # Pixels, which print well at half a page's width.
_MOST_OF_ONE_FRAGMENT = 4


class Illustration(NamedTuple):
    """`address` is None if it cannot be shown, and the caption then says why."""

    address: str | None
    caption: str


def photographs(faces: Sequence[Any]) -> Iterator[Illustration]:
    """The first of a view's `faces`, without their backdrops."""
    for face in faces[:_MOST_OF_ONE_FRAGMENT] if find_spec("cv2") else ():
        from genizah_mart.photographs import cut_out

        with suppress(GenizahError):
            caption = ". ".join(filter(None, [face.side, face.credit]))
            yield Illustration(data_address(cut_out(face.path)[0], _SIDE), caption)


def arrangement(draw: Callable[[str], bytes], laid: str) -> Illustration:
    try:
        drawn = io.BytesIO(draw(laid))
    except GenizahError as error:
        return Illustration(None, f"The arrangement on the light table is not shown. {error}")
    from PIL import Image

    return Illustration(data_address(np.asarray(Image.open(drawn))), "As laid on the light table")
