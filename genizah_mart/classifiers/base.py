"""What all the classifiers share as scikit-learn estimators."""

from typing import Any, ClassVar

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from genizah_mart.learning.columns import spell
from genizah_mart.learning.encoding import (
    Labels,
    Schema,
    encode_labels,
    encode_query,
    encode_training,
    encode_weights,
    weigh_classes,
)
from genizah_mart.learning.parameters import Parameters, check_parameters

# Scores that agree to this many decimals tie, so that the order of a sum never picks the class.
TIE_DECIMALS = 9


def first_best(scores: np.ndarray) -> np.ndarray:
    """For each row of (rows, classes), the first class with the highest score."""
    rounded = scores.round(TIE_DECIMALS)
    if scores.shape[1] == 2:  # argmax is slow on short rows.
        return (rounded[:, 1] > rounded[:, 0]).astype(np.intp)
    return rounded.argmax(axis=1)


def as_shares(amounts: np.ndarray) -> np.ndarray:
    """Amounts scaled to sum to 1, unless all are 0."""
    return amounts / (amounts.sum() or 1.0)


def accuracy(y: Any, predicted: np.ndarray, sample_weight: Any) -> float:
    """scikit-learn's accuracy, for labels that may be bytes."""
    if isinstance(predicted[0], bytes):
        y, predicted = list(map(spell, y)), np.array(list(map(spell, predicted)))
    return float(accuracy_score(y, predicted, sample_weight=sample_weight))


class Classifier(ClassifierMixin, BaseEstimator):
    """Checks and encodes the inputs, so that subclasses see numbers."""

    _allowed: ClassVar[Parameters]
    class_weight: Any
    schema_: Schema
    n_features_in_: int
    feature_names_in_: np.ndarray

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of the rows that are classed rightly."""
        return accuracy(y, self.predict(X), sample_weight)

    def __sklearn_is_fitted__(self) -> bool:
        """A `fit` that fails may already have recorded the columns."""
        return any(getattr(self, name, None) for name in ("tree_", "estimators_", "model_"))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _encode(self, X: Any, y: Any, sample_weight: Any) -> tuple[np.ndarray, Labels, np.ndarray]:
        """Check the settings, and record the columns and classes. Give values, labels, weights."""
        check_parameters(self)
        values, _ = encode_training(self, X)
        labels = encode_labels(y, len(values))
        weights = encode_weights(sample_weight, len(values))
        self.classes_, self._class_order, self._target = labels.classes, labels.order, labels.name
        return values, labels, weigh_classes(weights, labels, self.class_weight)

    def _query(self, X: Any) -> np.ndarray:
        """The rows to predict, encoded as the training rows were."""
        check_is_fitted(self)
        return encode_query(self, X, self._thresholds)

    def _thresholds(self, feature: int) -> np.ndarray:
        """The numbers that the model compares a feature with."""
        raise NotImplementedError


class TreeClassifier(Classifier):
    """Subclasses see the data by columns, and the classes in declared order."""

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each of `classes_`, for each row."""
        return self._in_sorted_order(self._probabilities(self._query(X).T))

    def predict(self, X: Any) -> np.ndarray:
        """The likeliest class of each row. A tie goes to the class that is declared first."""
        return self._likeliest(self._probabilities(self._query(X).T))

    def _in_sorted_order(self, probabilities: np.ndarray) -> np.ndarray:
        return probabilities[:, np.argsort(self._class_order)]

    def _likeliest(self, probabilities: np.ndarray) -> np.ndarray:
        return self._declared_classes()[first_best(probabilities)]

    def _copy_encoding(self, other: "TreeClassifier") -> None:
        """Take the columns and classes that another classifier has recorded."""
        self.schema_, self.n_features_in_ = other.schema_, other.n_features_in_
        self.classes_, self._class_order = other.classes_, other._class_order
        self._target = other._target
        if hasattr(other, "feature_names_in_"):
            self.feature_names_in_ = other.feature_names_in_

    def _declared_classes(self) -> np.ndarray:
        return self.classes_[self._class_order]

    def _probabilities(self, columns: np.ndarray) -> np.ndarray:
        raise NotImplementedError
