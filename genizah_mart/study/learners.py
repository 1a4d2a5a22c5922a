"""The one registry of the study's classifiers. It imports none of them, so pages can read it."""

from pkgutil import resolve_name
from typing import Any, Literal, NamedTuple

# WEKA's PART takes quadratic time. The thesis trains on 44,048 rows, and so gets just that method.
_MAX_EXACT_ROWS = 50_000


class Learner(NamedTuple):
    """A classifier of the study."""

    title: str
    path: str  # Its class, as `module:name`.
    # The wrapper whose subsets it is tried on, as in the thesis. Every one is tried on CFS's.
    wrapper: str | None = None
    form: Literal["tree", "rules"] | None = None  # If it can be read, and so is stored.
    is_reference: bool = False  # scikit-learn's: it takes only numbers, and only all features.
    is_forest: bool = False  # Whether the preset sets its number of trees.

    def make(self, seed: int, forest_size: int = 100) -> Any:
        """An unfitted classifier. It uses one core, since trials run side by side."""
        classifier = resolve_name(self.path)()
        settings = {"random_state": seed, "n_jobs": 1, "max_exact_rows": _MAX_EXACT_ROWS}
        settings |= {"n_estimators": forest_size} if self.is_forest else {}
        known = classifier.get_params()
        return classifier.set_params(**{name: settings[name] for name in settings if name in known})


_OURS, _THEIRS = "genizah_mart.classifiers:", "sklearn.ensemble:"

# By their names in the result tables, in the order to show them.
LEARNERS = {
    "c45": Learner("C4.5", f"{_OURS}C45Classifier", "c45", "tree"),
    "bagged": Learner("Bagged C4.5", f"{_OURS}BaggedC45Classifier", "c45"),
    "boosted": Learner("Boosted C4.5", f"{_OURS}BoostedC45Classifier", "c45"),
    "ripper": Learner("RIPPER", f"{_OURS}RipperClassifier", "ripper", "rules"),
    "part": Learner("PART", f"{_OURS}PartClassifier", form="rules"),
    "random_forest": Learner(
        "Random forest", f"{_THEIRS}RandomForestClassifier", is_reference=True, is_forest=True
    ),
    "hist_boosting": Learner(
        "Histogram boosting", f"{_THEIRS}HistGradientBoostingClassifier", is_reference=True
    ),
}

# The classifier that the others are tested against, and that is tried on the top n features.
BASELINE = "c45"

# The SQL of a rule in a list repeats the rules before it, so only this many are stored with theirs.
RULES_WITH_SQL = 300
