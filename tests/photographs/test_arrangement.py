"""Pictures of arrangements, from synthetic photographs."""

import io

import numpy as np
import pytest
from PIL import Image, ImageDraw

from genizah_mart.errors import GenizahError
from genizah_mart.photographs.arrangement import Arrangement, Placed, render

SHA = "a" * 64


@pytest.fixture
def files(tmp_path):
    """A scrap twice as wide as it is high, with a red patch in its top left quarter."""
    picture = Image.new("RGB", (600, 400), (45, 110, 185))
    pen = ImageDraw.Draw(picture)
    pen.rectangle((100, 100, 500, 300), (215, 190, 145))
    pen.rectangle((180, 130, 220, 170), (200, 20, 20))
    picture.save(tmp_path / "scrap.png")
    return {SHA: tmp_path / "scrap.png"}


def drawn(files, *pieces):
    png = render(Arrangement.from_json(Arrangement(pieces).to_json()), files, side=480)
    return np.asarray(Image.open(io.BytesIO(png))).astype(int)


@pytest.mark.parametrize(
    ("how", "shape", "patch"),
    [
        ({}, (280, 480), (90, 140)),
        ({"degrees": 90}, (480, 280), (140, 190)),
        ({"is_mirrored": True}, (280, 480), (90, 340)),
    ],
)
def test_a_piece_turns_clockwise_and_is_mirrored_left_to_right(files, how, shape, patch):
    rgb = drawn(files, Placed("A", SHA, 3, -2, 10, **how))
    assert rgb.shape[:2] == pytest.approx(shape, abs=3)
    assert np.argwhere(rgb[..., 0] > rgb[..., 1] + 45).mean(axis=0) == pytest.approx(patch, abs=4)


@pytest.mark.parametrize("is_to_scale", [True, False])
def test_pieces_share_one_scale_with_a_ruler_only_if_it_is_known(files, is_to_scale):
    large = Placed("A", SHA, 5, 0, 10, is_to_scale=True)
    rgb = drawn(files, large, Placed("B", SHA, 17.5, 0, 5, is_to_scale=is_to_scale))
    edges = np.flatnonzero(np.diff(rgb[len(rgb) // 2, :, 0] > 150))
    assert edges == pytest.approx([40, 240, 340, 440], abs=3)
    assert (rgb[-20, 42:138] == 255).all() == is_to_scale


@pytest.mark.parametrize(
    "text",
    ["", "[]", '{"pieces": []}', Arrangement((Placed("A", SHA, 0, 0, 0),)).to_json()],
)
def test_a_faulty_arrangement_is_refused(text):
    with pytest.raises(GenizahError, match="cannot be read"):
        Arrangement.from_json(text)


def test_a_missing_photograph_is_named():
    with pytest.raises(GenizahError, match="photograph of A"):
        render(Arrangement((Placed("A", SHA, 0, 0, 1),)), {})
