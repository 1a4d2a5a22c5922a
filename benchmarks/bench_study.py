"""The study.

Each row is one `genizah-mart study` process with the `quick` preset, split by group, with kernels
already compiled. The thesis-sized corpus has 240,876 kept images and about 130,000 pairs.
"""

from collections.abc import Iterator

from benchmarks.harness import THESIS_IMAGES, Row, catalogue_mart, command, synthetic_mart


def run() -> Iterator[Row]:
    command("compile", "study", "--mart", synthetic_mart(2000))
    yield command("Cambridge catalogue", "study", "--mart", catalogue_mart())
    yield command("Thesis-sized synthetic", "study", "--mart", synthetic_mart(THESIS_IMAGES))
