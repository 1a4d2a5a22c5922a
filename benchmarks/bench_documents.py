"""Documents

`AdaBoostGASelector` selects pixels for ten classes on 60,000 training images, and a nearest
neighbour is then scored on the 10,000 test images. Fashion-MNIST is Debian's
`dataset-fashion-mnist`. The descriptors' peers are the usual library calls, image by image on one
thread, on the same 1,000 digits; ours use every core. The commands are whole processes. The page
shows their results, and is timed like the rest of the dashboard.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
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
from benchmarks.harness import SCRATCH, MissingInputError, Row, best_of, command, public_data
from genizah_mart.documents.descriptors import PatternRanks, RSignature
from genizah_mart.documents.idx import read_labelled_idx
from genizah_mart.documents.neighbours import nearest
from genizah_mart.selectors import AdaBoostGASelector

Array = NDArray[Any]

_N_TIMED_IMAGES = 1000
_FASHION = Path("/usr/share/datasets/fashion-mnist")


def run() -> Iterator[Row]:
    data = public_data()
    if not _FASHION.is_dir():
        raise MissingInputError("install Debian's dataset-fashion-mnist")
    yield _selection("MNIST", data / "mnist")
    yield _selection("Fashion-MNIST", _FASHION)
    images, _ = read_labelled_idx(data / "mnist/train-images-idx3-ubyte.gz")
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


def _selection(name: str, folder: Path) -> Row:
    (X, y), (X_test, y_test) = (_pixels(folder, part) for part in ("train", "t10k"))
    selector = AdaBoostGASelector().fit(X[:200, 400:410], y[:200])
    seconds = best_of(lambda: selector.fit(X, y), repeats=1)
    searched, kept = selector.class_supports_.any(axis=0), selector.support_
    whole, before, after = (
        np.mean(y[nearest(X[:, columns], X_test[:, columns])] == y_test)
        for columns in (slice(None), searched, kept)
    )
    note = f"{selector.n_evaluations_:,} subsets scored; accuracy {whole:.2%} with all pixels, "
    note += (
        f"{before:.2%} with the search's {searched.sum()}, {after:.2%} with the {kept.sum()} kept"
    )
    return Row(f"`AdaBoostGASelector`, {name}, 60,000 x 784, ten classes", seconds, note=note)


def _pixels(folder: Path, part: str) -> tuple[Array, Array]:
    images, labels = read_labelled_idx(folder / f"{part}-images-idx3-ubyte.gz")
    return images.reshape(len(images), -1), np.asarray(labels)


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
