import numpy as np
import polars as pl
import pytest
from scipy.sparse import csr_array
from sklearn.datasets import load_digits
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from genizah_mart.selectors import AdaBoostGASelector
from genizah_mart.selectors.adaboost_ga_stumps import MISSING, bin_columns, boost, count_bins
from genizah_mart.selectors.data import encode_data


def planted(n_classes, n_rows=1500, n_features=40, seed=0):
    """Class c stands out in columns 2c and 2c + 1. The other columns are noise."""
    rng = np.random.default_rng(seed)
    y = np.arange(n_rows) % n_classes
    X = rng.normal(size=(n_rows, n_features))
    for column in range(2 * n_classes):
        X[:, column] += 2.5 * (y == column // 2)
    return X, y


def quick(*arguments, **options):
    return AdaBoostGASelector(*arguments, **{"population_size": 20, "n_generations": 15} | options)


def bins_of(x):
    return bin_columns(encode_data(quick(), x[:, None], np.zeros(len(x)), None), 1)


@parametrize_with_checks([AdaBoostGASelector(population_size=6, n_generations=2, max_rounds=2)])
def test_estimator_checks(estimator, check):
    check(estimator)


def boost_by_rows(x, is_class, n_stumps):
    """Textbook discrete AdaBoost, with the two classes weighing the same at the start."""
    sign = np.where(is_class, 1.0, -1.0)
    weights = np.where(is_class, 1 / is_class.sum(), 1 / (~is_class).sum())
    stumps = np.array(
        [side * np.where(x >= cut, 1, -1) for cut in np.unique(x) for side in (1, -1)]
    )
    decision = np.zeros(len(x))
    for _ in range(n_stumps):
        errors = (stumps != sign) @ weights / weights.sum()
        alpha = np.log((1 - errors.min()) / errors.min()) / 2
        decision += alpha * stumps[errors.argmin()]
        weights = weights * np.exp(-alpha * sign * stumps[errors.argmin()])
    return decision


@pytest.mark.parametrize("seed", range(5))
def test_boosting_on_histograms_equals_boosting_on_rows(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=701).round(1)
    is_class = rng.random(701) < 0.6 * np.exp(-((x - 0.3) ** 2))
    bins = bins_of(x)
    counts = [
        count_bins(bins, np.flatnonzero(side), np.ones(701)) for side in (is_class, ~is_class)
    ]
    votes = boost(*counts, np.array([False]), 10)
    np.testing.assert_allclose(votes[0, bins[0]], boost_by_rows(x, is_class, 10), atol=1 / 256)


def test_bins_keep_order_and_set_missing_values_apart():
    x = np.append(np.random.default_rng(0).lognormal(size=5000, sigma=8), np.nan)
    (bins,) = bins_of(x)
    assert (np.diff(bins[np.argsort(x)].astype(int)) >= 0).all()
    assert (bins == MISSING).tolist() == np.isnan(x).tolist()
    assert np.bincount(bins).max() <= 21


def test_each_class_finds_its_own_columns_and_the_result_is_their_union():
    X, y = planted(4)
    selector = AdaBoostGASelector(penalty=0.005).fit(X, np.array(["א", "b", "c", "d"])[y])
    assert selector.classes_.tolist() == ["b", "c", "d", "א"]
    for own, code in zip(selector.class_supports_, [1, 2, 3, 0], strict=True):
        assert own[2 * code : 2 * code + 2].all()
    assert (selector.get_support() == selector.class_supports_.any(axis=0)).all()
    assert selector.get_support()[8:].sum() <= 4


@pytest.mark.parametrize("seed", range(4))
def test_rounds_narrow_until_the_validation_rate_falls(seed):
    X, y = planted(3, n_rows=400, n_features=80, seed=seed)
    selector = quick(tolerance=0, random_state=seed).fit(X, y)
    for history, support in zip(selector.history_, selector.class_supports_, strict=True):
        assert len(history[0].features) == 80
        assert history[1].accepted
        for n, done in enumerate(history[1:], 1):
            before = history[n - 1]
            assert set(done.features) <= set(before.features)
            # The complete chromosome takes part, so no round is less fit than the one before.
            saved = selector.penalty * (len(before.features) - len(done.features))
            assert done.error <= before.error + saved + 1e-9
            best = max((r.validation_rate for r in history[1:n]), default=0)
            assert done.accepted == (done.validation_rate >= best)
        assert all(done.accepted for done in history[:-1])
        kept = [done for done in history if done.accepted][-1]
        assert kept.features.tolist() == np.flatnonzero(support).tolist()


def test_a_rare_class_keeps_its_many_weak_features():
    rng = np.random.default_rng(0)
    y = rng.random(20_000) < 0.03
    X = rng.normal(size=(20_000, 16)) + 0.7 * y[:, None] * (np.arange(16) < 8)
    assert AdaBoostGASelector().fit(X, y).get_support()[:8].sum() >= 7


def test_nominal_columns_and_missing_values_carry_signal():
    rng = np.random.default_rng(0)
    y = rng.random(6000) < 0.1
    hint = [y ^ (rng.random(6000) < 0.2) for _ in range(3)]
    X = pl.DataFrame(
        {
            "noise": rng.normal(size=6000),
            "level": [f"v{n:03}" for n in 2 * rng.integers(20, size=6000) + hint[0]],
            "gap": np.where(hint[1], np.nan, rng.normal(size=6000)),
            "flag": hint[2],
            "id": [str(n) for n in range(6000)],
            "empty": np.full(6000, np.nan),
        }
    )
    selector = AdaBoostGASelector(penalty=0.005).fit(X, y, groups=np.arange(6000) // 7)
    assert selector.transform(X).columns == ["level", "gap", "flag"]


def test_groups_expose_a_feature_that_only_names_the_group():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(200), 20)
    y = groups % 2
    X = pl.DataFrame({"group": groups.astype(str), "weak": y + rng.normal(size=4000)})
    assert quick(1).fit(X, y).get_support().tolist() == [True, False]
    assert quick(1).fit(X, y, groups).get_support().tolist() == [False, True]


@pytest.mark.parametrize("budget", [1, 3, 7, 12])
def test_the_union_keeps_to_the_budget_and_no_class_is_left_empty(budget):
    selector = quick(budget).fit(*planted(6))
    assert 1 <= selector.get_support().sum() <= budget
    assert selector.class_supports_.any(axis=1).all()
    assert selector.get_support()[:12].sum() >= budget / 2


def test_min_features_keeps_redundant_features_but_yields_to_the_budget():
    X, y = planted(2)
    X = np.repeat(X[:, :1], 60, axis=1)
    assert AdaBoostGASelector().fit(X, y).get_support().sum() == 1
    assert 20 <= AdaBoostGASelector(min_features=20).fit(X, y).get_support().sum() <= 22
    assert AdaBoostGASelector(10, min_features=20).fit(X, y).get_support().sum() == 10


def test_seed_zero_repeats_on_any_number_of_threads_under_a_cap_on_wide_data():
    X, y = planted(3, n_rows=150, n_features=3000)
    one, two = (quick(300, max_rounds=1, random_state=0, n_jobs=n).fit(X, y) for n in (1, 2))
    assert (one.class_supports_ == two.class_supports_).all()
    assert 0 < one.get_support().sum() <= 300


def test_classes_of_one_or_two_rows_are_served():
    X = np.eye(4)[[0, 0, 0, 0, 0, 0, 1, 1, 2]]
    selector = quick().fit(X, X.argmax(axis=1))
    assert selector.class_supports_.tolist() == np.eye(3, 4, dtype=bool).tolist()


@pytest.mark.parametrize(
    ("y", "groups", "message"),
    [
        ([1] * 6, None, "one class"),
        (np.linspace(0, 1, 6), None, "continuous"),
        ([0, 1] * 3, [7] * 6, "one group"),
    ],
)
def test_refusals(y, groups, message):
    with pytest.raises(ValueError, match=message):
        AdaBoostGASelector().fit(np.eye(6), y, groups)


def test_the_defaults_cost_a_nearest_neighbour_at_most_half_a_point():
    X, digit = load_digits(return_X_y=True)

    def accuracy(*steps):
        model = make_pipeline(*steps, KNeighborsClassifier(1))
        return cross_val_score(
            model, X, digit % 2, cv=KFold(5, shuffle=True, random_state=0)
        ).mean()

    assert accuracy(AdaBoostGASelector()) >= accuracy() - 0.005
    assert accuracy(AdaBoostGASelector(max_loss=None)) < accuracy() - 0.01
    assert AdaBoostGASelector().fit(X, digit % 2).support_.mean() < 0.75


def loss_on_new_rows(selector, X, y, n_train, *scaler, groups=None):
    """What scikit-learn's nearest neighbour loses by a selection on the first `n_train` rows."""
    support = selector.fit(X[:n_train], y[:n_train], groups).get_support()
    model = make_pipeline(*scaler, KNeighborsClassifier(1))
    whole, chosen = (
        model.fit(part[:n_train], y[:n_train]).score(part[n_train:], y[n_train:])
        for part in (X, X[:, support])
    )
    return whole - chosen


def paired(n_rows, seed=0):
    """Column 0 tells the class roughly. Columns 1 and 2 tell it only together. The last is 0."""
    rng = np.random.default_rng(seed)
    first, second = rng.random((2, n_rows)) < 0.5
    y = first ^ second
    return np.c_[y + rng.normal(0, 0.5, n_rows), first, second, np.zeros(n_rows)], y


@pytest.mark.parametrize("seed", range(3))
def test_many_weak_features_are_given_back(seed):
    rng = np.random.default_rng(seed)
    y = rng.integers(2, size=3200)
    X = rng.normal(size=(3200, 200)) + 0.35 * y[:, None]
    assert loss_on_new_rows(quick(max_loss=None), X, y, 200) > 0.02
    assert loss_on_new_rows(quick(), X, y, 200) <= 0.005


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_features_that_tell_only_together_are_given_back_and_a_constant_is_not(form):
    X, y = paired(1500)
    assert quick(max_loss=None, penalty=0.02).fit(form(X), y).support_.tolist() == [1, 0, 0, 0]
    assert quick(penalty=0.02).fit(form(X), y).support_.tolist() == [1, 1, 1, 0]


def test_levels_and_columns_with_gaps_are_given_back():
    X, y = paired(1500)
    X[::20, 1] = np.nan
    frame = pl.DataFrame({"rough": X[:, 0], "gaps": X[:, 1], "level": X[:, 2].astype(str)})
    assert quick(max_loss=None, penalty=0.02).fit(frame, y).support_.tolist() == [1, 0, 0]
    assert quick(penalty=0.02).fit(frame, y).support_.all()


@pytest.mark.parametrize(("unit", "scaler"), [(1e-6, [MinMaxScaler()]), (1e6, [])])
def test_the_limit_holds_for_columns_as_given_and_scaled(unit, scaler):
    X, y = paired(3000)
    X[:, 1:] *= unit
    assert loss_on_new_rows(quick(max_loss=None, penalty=0.02), X, y, 1500, *scaler) > 0.1
    assert loss_on_new_rows(quick(penalty=0.02), X, y, 1500, *scaler) <= 0.005


def test_copies_within_a_group_do_not_hide_the_loss():
    X, y = (np.repeat(each, 2, axis=0) for each in paired(1500))
    assert loss_on_new_rows(quick(penalty=0.02), X, y, 1500, groups=np.arange(1500) // 2) <= 0.005
