import math
from itertools import product

import numpy as np
import pytest
from scipy import stats

from pavelab.errors import PavelabError
from pavelab.models import CHAIDRegressor
from pavelab.models.group_merging import Group, groupings, log_p_value


def summarised(values):
    return Group((0,), len(values), values.mean(), values.var() * len(values))


@pytest.mark.parametrize("seed", range(5))
def test_the_f_test_agrees_with_scipy(seed):
    rng = np.random.default_rng(seed)
    samples = [rng.normal(rng.normal(0, 0.5), 1, rng.integers(2, 30)) for _ in range(2 + seed)]
    first, *others = map(summarised, samples)
    assert math.exp(log_p_value([first, *others])) == pytest.approx(stats.f_oneway(*samples).pvalue)
    assert first.joined(others[0])[1:] == pytest.approx(summarised(np.concatenate(samples[:2]))[1:])


def test_p_values_too_small_for_a_float_still_fall_smoothly():
    gaps = np.linspace(1.9, 2.3, 200)
    log_p = [log_p_value([Group((0,), 1000, 0, 1000), Group((1,), 1000, gap, 1000)]) for gap in gaps]
    assert log_p[0] > math.log(1e-300) > log_p[-1]
    assert np.diff(log_p) == pytest.approx(np.full(199, np.diff(log_p).mean()), rel=0.02)


@pytest.mark.parametrize("groups", [2, 3, 4])
def test_bonferroni_multipliers_count_the_possible_groupings(groups):
    labellings = [labels for labels in product(range(groups), repeat=5) if len(set(labels)) == groups]
    partitions = {frozenset(tuple(np.flatnonzero(np.equal(labels, g))) for g in range(groups)) for labels in labellings}

    def in_runs(partition, floating):
        parts = [[level for level in part if level != floating] for part in partition]
        return all(not part or part[-1] - part[0] + 1 == len(part) for part in parts)

    assert groupings(5, groups, ordered=False, floating=False) == len(partitions)
    assert groupings(5, groups, ordered=True, floating=False) == sum(in_runs(p, None) for p in partitions)
    assert groupings(5, groups, ordered=True, floating=True) == sum(in_runs(p, 4) for p in partitions)


def test_tests_means_and_not_variances():
    x, noise = np.repeat([0.0, 1.0], 20)[:, None], np.tile([-1.0, 1.0], 20)
    assert CHAIDRegressor().fit(x, 10 + 10 * x[:, 0] + noise).predict([[0], [1]]) == pytest.approx([10, 20])
    assert len(CHAIDRegressor().fit(x, 10 + (1 + 9 * x[:, 0]) * noise).form_.rules) == 1


def test_recovers_a_multiway_split_with_categories_below_it():
    X = np.array(list(product([3, 7, 14, 28, 56, 90], range(4), range(4))), dtype=float)
    age, cement = X[:, 0], X[:, 1]
    y = np.select([age <= 7, age <= 28], [10, 30], np.where(np.isin(cement, [0, 3]), 50, 54))
    model = CHAIDRegressor(categorical_features=[1]).fit(X[:, :2], y + np.tile([-0.5, 0.5], 48))
    assert model.form_.describe(["age", "cement"], "fc", {1: list("ABCD")}).splitlines() == [
        "if age <= 10.5:  # 32 rows",
        "    fc = 10.0",
        "elif 10.5 < age <= 42.0:  # 32 rows",
        "    fc = 30.0",
        "elif age > 42.0 and cement in ['A', 'D']:  # 16 rows",
        "    fc = 50.0",
        "else:  # 16 rows, where age > 42.0 and cement in ['B', 'C']",
        "    fc = 54.0",
        "# A missing input counts as: age = 21.0, cement = 'A'",
    ]


@pytest.mark.parametrize(("result", "leaves"), [(10, 3), (20, 3), (30, 3), (50, 4)])
def test_missing_values_join_the_group_that_they_resemble_or_stand_alone(result, leaves):
    x = np.repeat([1, 2, 3, np.nan], 10)[:, None]
    model = CHAIDRegressor().fit(x, np.repeat([10, 20, 30, result], 10) + np.tile([-1, 1], 20))
    assert len(model.form_.rules) == leaves
    assert model.predict([[1], [2], [3], [np.nan]]) == pytest.approx([10, 20, 30, result])


def test_a_hundred_categories_merge_into_their_two_kinds():
    codes = np.repeat(np.arange(100.0), 2)[:, None]
    y = 10 * (codes[:, 0] % 3 == 0) + np.tile([-1, 1], 100)
    rules = CHAIDRegressor(categorical_features=[0]).fit(codes, y).form_.rules
    assert [rule.intercept for rule in rules] == [10, 0]


def test_exactly_one_leaf_takes_any_row():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.uniform(0, 9, 3300), rng.integers(8, size=3300), rng.integers(5, size=3300)])
    y = X[:, 0] * (X[:, 1] % 3) + X[:, 2] + rng.normal(0, 0.3, 3300)
    X[rng.random(X.shape) < 0.05] = np.nan
    rules = CHAIDRegressor(categorical_features=[1], min_samples_leaf=4).fit(X[:300], y[:300]).form_.rules
    taken = np.array([np.all([test.holds(X[:, test.column]) for test in rule.conditions], axis=0) for rule in rules])
    assert len(rules) > 15
    assert (taken.sum(axis=0) == 1).all()
    assert taken[:, :300].sum(axis=1).tolist() == [rule.rows for rule in rules]
    assert min(rule.rows for rule in rules) >= 4


def test_bonferroni_keeps_noise_from_being_split():
    rng = np.random.default_rng(0)
    noise = [(rng.random((100, 1)), rng.normal(size=100)) for _ in range(100)]

    def share_split(**parameters):
        return np.mean([len(CHAIDRegressor(max_depth=1, **parameters).fit(*data).form_.rules) > 1 for data in noise])

    assert share_split() <= 0.05 < share_split(bonferroni=False)


@pytest.mark.parametrize("bad", [{"bins": 1}, {"alpha_merge": 5}, {"max_depth": "deep"}, {"bonferroni": "on"}], ids=str)
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(PavelabError, match=next(iter(bad))):
        CHAIDRegressor(**bad).fit([[1], [2]], [1, 2])
