"""Documents

`AdaBoostGASelector` selects pixels for ten classes on MNIST's 60,000 training images. The
descriptors' peers are the usual library calls, image by image on one thread, on the same 1,000
digits; ours use every core. The commands are whole processes. The page shows their results, and is
timed like the rest of the dashboard.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.stats import rankdata
from skimage.transform import radon
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from benchmarks.bench_dashboard import slowest_tab
from benchmarks.dashboard_client import serving
from benchmarks.harness import SCRATCH, Row, best_of, command, public_data
from genizah_mart.documents.descriptors import PatternRanks, RSignature
from genizah_mart.documents.idx import read_labelled_idx
from genizah_mart.selectors import AdaBoostGASelector

Array = NDArray[Any]

_N_TIMED_IMAGES = 1000


def run() -> Iterator[Row]:
    data = public_data()
    images, labels = read_labelled_idx(data / "mnist/train-images-idx3-ubyte.gz")
    yield _selection(images.reshape(len(images), -1), labels)
    yield _descriptor("Pattern ranks", PatternRanks(), "KMeans and rankdata", _peer_ranks, images)
    yield _descriptor("R-signature", RSignature(), "scikit-image's radon", _peer_signature, images)
    mart = SCRATCH / "documents.duckdb"
    for work, arguments in {
        "`documents digits`, MNIST, pixels": ["digits", data / "mnist", "--descriptor", "pixels"],
        "`documents dropcaps`, 76 initials": ["dropcaps", data / "dropcaps"],
    }.items():
        yield command(work, "documents", *arguments, "--mart", mart)
    with serving(mart) as port:
        tabs = ["Digits", "Drop caps"]
        yield slowest_tab("Page documents", port, "documents", tabs)


def _selection(X: Array, y: Array) -> Row:
    selector = AdaBoostGASelector().fit(X[:200, 400:410], y[:200])
    seconds = best_of(lambda: selector.fit(X, y), repeats=1)
    note = f"{selector.n_evaluations_:,} subsets scored, {selector.support_.sum()} pixels kept"
    return Row("`AdaBoostGASelector`, MNIST, 60,000 x 784, ten classes", seconds, note=note)


def _descriptor(
    name: str, descriptor: Any, peer: str, describe: Callable[[Array], Array], images: Array
) -> Row:
    images = images[:_N_TIMED_IMAGES]
    descriptor.fit(images)
    seconds = best_of(lambda: descriptor.transform(images))
    with threadpool_limits(1):  # Threads only slow k-means on so few pixels.
        peer_seconds = best_of(lambda: [describe(image) for image in images], repeats=1)
    return Row(f"{name} of {len(images):,} digits", seconds, peer, peer_seconds)


def _peer_ranks(image: Array) -> Array:
    clusters = KMeans(3, n_init=1, random_state=0).fit(image.reshape(-1, 1))
    levels = clusters.cluster_centers_.ravel().argsort().argsort()[clusters.labels_]
    windows = sliding_window_view(levels.reshape(image.shape), (2, 3)).reshape(-1, 6)
    return rankdata(-np.bincount(windows @ 3 ** np.arange(5, -1, -1), minlength=729), "min")


def _peer_signature(image: Array) -> Array:
    return (radon(image, circle=False, preserve_range=True) ** 2).sum(axis=0)
