import numpy as np
import pytest
from scipy import stats

from pavelab.validation.significance import corrected_t_test, friedman, holm, mean_ranks, pair_tests


def test_without_overlap_the_corrected_test_is_the_plain_one():
    differences = np.random.default_rng(0).normal(0.2, 1, 30)
    plain = stats.ttest_1samp(differences, 0)
    assert corrected_t_test(differences, 0)[1:] == pytest.approx((*plain.confidence_interval(), plain.pvalue))


def test_on_overlapping_splits_only_the_corrected_test_keeps_its_level():
    """Two models that are equally good, each scored on 100 test parts drawn from the same 60 rows."""
    rng, corrected, plain = np.random.default_rng(1), [], []
    for _ in range(300):
        gaps = rng.permuted(np.tile(rng.normal(size=60), (100, 1)), axis=1)[:, :18].mean(axis=1)
        corrected.append(corrected_t_test(gaps, 18 / 42).p < 0.05)
        plain.append(corrected_t_test(gaps, 0).p < 0.05)
    assert np.mean(corrected) < 0.09 < 0.5 < np.mean(plain)


def test_holm_on_the_textbook_example():
    assert holm(np.array([0.01, 0.04, 0.03, 0.005])) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_a_model_that_always_wins():
    errors = {name: np.arange(10) + gap * np.linspace(1, 2, 10) for name, gap in (("a", 0), ("b", 1), ("c", 2))}
    assert mean_ranks(errors) == {"a": 1, "b": 2, "c": 3}
    assert friedman(errors) == pytest.approx((20, np.exp(-10)))  # n (k - 1), on two degrees of freedom
    first = pair_tests(errors, 0.3)[0]
    assert (first.first, first.second, first.first_wins) == ("a", "b", 1)
    assert first.wilcoxon_p == pytest.approx(3 * 2 / 2**10)


def test_equal_models_do_not_differ():
    errors = dict.fromkeys("abc", np.arange(6.0))
    assert friedman(errors) is None
    assert {(pair.wilcoxon_p, pair.corrected_p) for pair in pair_tests(errors, 0.3)} == {(1, 1)}
