"""The classifier of tiles as text or not: a small neural network, saved as plain arrays."""

import warnings
import zipfile
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, special

from genizah_mart.documents.tiles import N_PATTERNS, Ranks
from genizah_mart.errors import GenizahError
from genizah_mart.support.files import replacing

Floats = NDArray[np.float32]

FORMAT_VERSION = 1
_N_HIDDEN = 32
_TILES_SEEN = 1_000_000
_MAX_BYTES = 2**24


class TileClassifier(NamedTuple):
    """One hidden layer over the ranks of some patterns."""

    patterns: NDArray[np.intp]
    hidden_weights: Floats
    hidden_bias: Floats
    output_weights: Floats
    output_bias: Floats

    @classmethod
    def train(
        cls, ranks: Ranks, is_text: NDArray[np.bool_], patterns: NDArray[np.intp], seed: int
    ) -> Self:
        """Learn from tiles by 729 ranks, of which only `patterns` are used."""
        # Applying a classifier should not wait for scikit-learn to load.
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier

        inputs = _inputs(ranks, patterns)
        mean = inputs.mean(axis=0)
        inputs -= mean
        spread = np.sqrt(np.einsum("ij,ij->j", inputs, inputs) / len(inputs)).clip(min=0.01)
        inputs /= spread
        n_passes = int(np.clip(_TILES_SEEN // len(inputs), 1, 100))
        network = MLPClassifier(
            (_N_HIDDEN,),
            alpha=0.25,
            batch_size=min(500, len(inputs)),
            learning_rate_init=0.002,
            max_iter=n_passes,
            random_state=seed,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            network.fit(inputs, is_text)
        weights = network.coefs_[0] / spread[:, None]
        bias = network.intercepts_[0] - mean @ weights
        return cls(patterns, weights, bias, network.coefs_[1][:, 0], network.intercepts_[1])

    def probabilities(self, ranks: Ranks) -> Floats:
        """The chance that each tile is text, from its own patterns."""
        hidden = _inputs(ranks, self.patterns) @ self.hidden_weights + self.hidden_bias
        return special.expit(np.maximum(hidden, 0) @ self.output_weights + self.output_bias)

    def save(self, path: Path) -> None:
        """Write a .npz file, whole or not at all."""
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft, draft.open("wb") as file:
            np.savez(file, allow_pickle=False, format_version=FORMAT_VERSION, **self._asdict())

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read a saved classifier. The file holds only numbers, so loading it runs no code."""
        remedy = "Train one with: genizah-mart documents text FOLDER"
        if not path.is_file():
            raise GenizahError(f"There is no tile classifier at {path}. {remedy}")
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > _MAX_BYTES:
                    raise ValueError("it is too large")
            with np.load(path, allow_pickle=False) as arrays:
                if (version := int(arrays["format_version"])) != FORMAT_VERSION:
                    raise ValueError(f"its format is {version}, and this is {FORMAT_VERSION}")
                classifier = cls(*(arrays[name] for name in cls._fields))
            if not np.isfinite(classifier.probabilities(np.ones(N_PATTERNS, np.uint16)).item()):
                raise ValueError("its weights are not finite")
        except (zipfile.BadZipFile, LookupError, TypeError, ValueError, MemoryError) as error:
            raise GenizahError(f"{path} is not a tile classifier: {error}. {remedy}") from error
        return classifier


def check_replaceable(path: Path) -> None:
    """Refuse to save over a file that is not a classifier, of this format or another."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if {"format_version.npy", "patterns.npy"} <= set(archive.namelist()):
                return
    if path.exists():
        raise GenizahError(f"{path} exists and is not a tile classifier. Give another --model.")


def _inputs(ranks: Ranks, patterns: NDArray[np.intp]) -> Floats:
    """How far each log rank leads the last one, and that last one, which absent patterns share.

    So an absent pattern is 0, however many others the tile has.
    """
    inputs = np.empty((*ranks.shape[:-1], len(patterns) + 2), dtype=np.float32)
    logs = np.log(ranks.take(patterns, axis=-1), out=inputs[..., :-2])
    last = logs.max(axis=-1, keepdims=True)
    np.subtract(last, logs, out=logs)
    inputs[..., -2:] = np.concatenate([last, last**2], axis=-1)
    return inputs


def decide(probabilities: Floats, smoothed: bool) -> NDArray[np.bool_]:
    """Which tiles of a page are text: each by itself, or with its neighbours under a Gaussian."""
    if not smoothed:
        return probabilities > 0.5
    # Averaging wears away the edges of a block of text, and a lower bar gives them back.
    return ndimage.gaussian_filter(probabilities, 1) > 0.45
