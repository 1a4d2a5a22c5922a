"""A dossier's pictures, as data addresses. Without the extra `photographs` there are none."""

import base64
import io
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from genizah_mart.errors import GenizahError
from genizah_mart.mart.photographs import like_letters_of
from genizah_mart.mart.photographs.arrangements import faces_of, picture_of

if TYPE_CHECKING:
    from PIL.Image import Image

_SIDE = 900  # Pixels, which print well at half a page's width.
_MOST_OF_ONE_FRAGMENT = 4


class Illustration(NamedTuple):
    """`address` is None if it cannot be shown, and the caption then says why."""

    address: str | None
    caption: str


class Pictures(NamedTuple):
    mart: Path

    def photographs(self, fragment_id: str) -> Iterator[Illustration]:
        if not find_spec("cv2"):
            return
        from PIL import Image

        from genizah_mart.photographs import cut_out

        for face in faces_of(self.mart, fragment_id)[:_MOST_OF_ONE_FRAGMENT]:
            with suppress(GenizahError):
                piece = Image.fromarray(cut_out(face.path)[0])
                piece.thumbnail((_SIDE, _SIDE))
                yield Illustration(
                    _address(piece), ". ".join(filter(None, [face.side, face.credit]))
                )

    def letters(self, first: str, second: str) -> Iterator[tuple[str, str]]:
        if find_spec("cv2"):
            from PIL import Image

            for one, other, _ in like_letters_of(self.mart, first, second):
                yield _address(Image.fromarray(one)), _address(Image.fromarray(other))

    def arrangement(self, laid: str) -> Illustration:
        try:
            drawn = picture_of(self.mart, laid)
        except GenizahError as error:
            return Illustration(None, f"The arrangement on the light table is not shown. {error}")
        from PIL import Image

        return Illustration(_address(Image.open(io.BytesIO(drawn))), "As laid on the light table")


def _address(image: "Image") -> str:
    buffer = io.BytesIO()
    image.save(buffer, "WEBP", quality=85, method=1)
    return f"data:image/webp;base64,{base64.b64encode(buffer.getvalue()).decode()}"
