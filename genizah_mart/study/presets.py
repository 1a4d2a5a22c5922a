"""What each preset of the study runs."""

from typing import NamedTuple


class Preset(NamedTuple):
    n_repeats: int
    # The wrapper searches, as (classifier, search).
    wrappers: tuple[tuple[str, str], ...]
    # The classifiers of the leakage table and of the experiments with weights.
    probed: tuple[str, ...]
    forest_size: int


PRESETS = {
    "quick": Preset(n_repeats=3, wrappers=(("c45", "forward"),), probed=("c45",), forest_size=30),
    "thesis": Preset(
        n_repeats=10,
        wrappers=tuple(
            (classifier, search)
            for classifier in ("c45", "ripper")
            for search in ("forward", "backward", "genetic")
        ),
        probed=("c45", "boosted", "ripper"),
        forest_size=100,
    ),
}
