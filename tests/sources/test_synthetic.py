import numpy as np
import polars as pl
import pytest

from genizah_mart.errors import GenizahError
from genizah_mart.sources.synthetic import write_corpus
from tests.support import raw_tables

# The mean and standard deviation of each difference in Table 5.1, which gives one decimal.
TABLE_5_1 = {
    "avg_line_h": (0.1, 0.1),
    "avg_line_spac": (0.2, 0.2),
    "top_mrgn": (0.7, 0.9),
    "bottom_mrgn": (0.9, 1.0),
    "left_mrgn": (1.9, 2.3),
    "right_mrgn": (1.9, 2.3),
    "height": (3.3, 2.9),
    "width": (3.9, 3.4),
}


def kept_images(raw):
    has_scale = (pl.col("dpi") > 0) | (pl.col("dpi_grid") > 0)
    return raw["raw_fgp_images"].filter(pl.col("completeness") < 1, pl.col("dpi") < 700, has_scale)


def read_fgp(images, joins):
    return raw_tables("fgp", images, joins=joins)


def test_at_the_size_of_the_thesis_it_has_its_joins_and_spreads(tmp_path):
    raw = read_fgp(*write_corpus(tmp_path, 240_876, seed=2))
    kept = kept_images(raw)
    assert len(kept) == 240_876
    members = raw["raw_joins"].join(kept.select("inv_id"), on="inv_id")
    pairs = members.join(members, on="join_id").filter(pl.col("inv_id") < pl.col("inv_id_right"))
    assert len(pairs) == pytest.approx(13_000, rel=0.03)
    scale = np.where(kept["dpi_grid"] > 0, kept["dpi_grid"], kept["dpi"])
    for field, spread in TABLE_5_1.items():
        inches = kept[field].to_numpy() / scale
        differences = abs(inches - np.roll(inches, 1001))
        assert (differences.mean(), differences.std()) == pytest.approx(
            spread, rel=0.25, abs=0.05
        ), field


@pytest.mark.parametrize("n_images", [100, 101, 3000])
def test_known_joins_are_true_and_others_remain_to_be_found(tmp_path, n_images):
    raw = read_fgp(*write_corpus(tmp_path, n_images, seed=n_images))
    assert len(kept_images(raw)) == n_images < len(raw["raw_fgp_images"])
    assert raw["raw_fgp_images"]["img_name"].str.starts_with("synthetic").all()
    truth = pl.read_csv(tmp_path / "TRUTH.TXT", separator="\t").rename(str.lower)
    known = raw["raw_joins"].join(truth, on="inv_id")
    assert known.n_unique(["join_id", "book_id"]) == known["join_id"].n_unique() > 1
    assert truth["book_id"].is_duplicated().sum() > len(known)


def test_the_seed_decides_the_files(tmp_path):
    first, again, other = (
        [path.read_bytes() for path in write_corpus(tmp_path, 500, seed)] for seed in (0, 0, 1)
    )
    assert first == again != other


def test_a_size_out_of_range_is_refused(tmp_path):
    with pytest.raises(GenizahError, match="100 to 5,000,000"):
        write_corpus(tmp_path, 3, seed=1)
