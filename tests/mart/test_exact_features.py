"""Equal differences are equal doubles, whatever numbers they come from."""

import random
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest

from genizah_mart.finder.data.gallery import read_gallery
from genizah_mart.finder.evaluation.thesis import thesis_features
from genizah_mart.finder.evidence.measurements import Measurements
from genizah_mart.mart.storage.reading import connect
from tests.support import cli, rows

MART = Path("data/genizah.duckdb")
SETTINGS = """
table = 'leaves.csv'
unit = '{unit}'
extra_numbers = ['tiny', 'large']
[columns]
fragment_id = 'id'
join_id = 'book'
height = 'height'
width = 'width'
left_margin = 'margin'
right_margin = 'margin2'
completeness = 'whole'
"""


def as_typed(length, unit):
    """A limit as SQL's users and the dashboard give it: in inches, or in cm over 2.54."""
    return float(length) if unit == "in" else float(length / (10 if unit == "mm" else 1)) / 2.54


@pytest.mark.parametrize("unit", ["in", "cm", "mm"])
def test_features_are_what_decimal_arithmetic_gives(tmp_path, monkeypatch, unit):
    monkeypatch.chdir(tmp_path)
    rng, leaves = random.Random(1), {}
    for number in range(200):
        height, margin, whole, tiny, large = (Decimal(rng.randint(1, 99)) / 100 for _ in range(5))
        # The written width is 10 in all leaves but one, so its differences are mostly noise.
        width = 10 + 2 * margin + (number == 0)
        extras = tiny / 10**12, large + 10**9
        leaves[f"leaf{number}"] = (10 + 10 * height, width, margin, margin, whole, *extras)
    lines = [
        ",".join([name, f"book{place // 4}", *(f"{value:f}" for value in values)])
        for place, (name, values) in enumerate(leaves.items())
    ]
    header = "id,book,height,width,margin,margin2,whole,tiny,large"
    Path("leaves.csv").write_text("\n".join([header, *lines]))
    Path("genizah.toml").write_text(SETTINGS.format(unit=unit))
    cli("refresh")

    query = """select fragment_id_1, fragment_id_2, height_diff, width_written_diff,
        completeness_calc, extra_tiny_diff, extra_large_diff from pairs"""
    found = rows(MART, query)
    assert len(found) > 300
    for first, second, height, written, completeness, tiny, large in found:
        a, b = leaves[first], leaves[second]
        assert height == as_typed(abs(a[0] - b[0]), unit)
        assert written == as_typed(Decimal("leaf0" in (first, second)), unit)
        assert (completeness, large) == (float(a[4] * b[4]), float(abs(a[6] - b[6])))
        assert tiny == float(abs(a[5] - b[5]))

    with connect(MART) as connection:
        measures = Measurements.load(connection, read_gallery(connection)).measures
        images = connection.sql(
            "select 'gallery' as derivation, * from image_measurements order by md5(image_id)"
        ).pl()
    assert measures["written width"].spread == pytest.approx(np.log(1.1))
    every = np.arange(200, dtype=np.int32)
    features = thesis_features(images.with_row_index("image_key"), every, np.roll(every, 1))
    assert features["width_written_diff"].n_unique() == 2


def test_the_catalogue_has_one_double_for_each_difference(catalogue_mart):
    query = """select count(distinct height_diff), count(distinct round(height_diff, 6)),
        count_if(height_diff between 0.5 / 2.54 and 1 / 2.54),
        count_if(round(height_diff * 2.54, 6) between 0.5 and 1) from pairs"""
    ((n_doubles, n_differences, n_within, n_right),) = rows(catalogue_mart, query)
    assert (n_doubles, n_within) == (n_differences, n_right)
