import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from scipy.optimize import curve_fit

from pavelab.errors import PavelabError
from pavelab.lab import concrete, grading, modulus, moisture, stability, volumetrics
from pavelab.lab.curves import fit_curve
from pavelab.lab.modulus_fit import STRESS_MODELS, Method, fit_masonry_blend, fit_modulus

PB = [4.5, 5, 5.5, 6, 6.5]
S3, SD = np.array([(step.confining, step.cyclic) for step in modulus.t307_sequences(modulus.Material.BASE)[1:]]).T


@pytest.mark.parametrize(("volume", "ratio"), [(199.5, 5.56), (475.9, 1.14), (522.4, 1), (522.5, 0.96), (625.4, 0.76)])
def test_correlation_ratio_by_volume(volume, ratio):
    assert stability.ratio_for_volume(volume) == ratio


def test_correlation_ratio_by_height_agrees_with_the_cylinder_it_implies():
    assert [stability.ratio_for_height(height) for height in (50.8, 58.7, 60.3, 63.5)] == [1.47, 1.14, 1.09, 1]
    for height in np.linspace(25.4, 76.2, 33):
        assert stability.ratio_for_height(height) == stability.ratio_for_volume(math.pi * 5.08**2 * height / 10)


@pytest.mark.parametrize("size", [2.5, 95.2, 1650, math.nan])
def test_sizes_outside_the_table_are_refused(size):
    for ratio in (stability.ratio_for_volume, stability.ratio_for_height):
        with pytest.raises(PavelabError, match="outside"):
            ratio(size)


def test_a_curve_claims_nothing_that_its_points_do_not_show():
    assert fit_curve(PB, [2.30, 2.35, 2.37, 2.38, 2.381]).peak() is None  # the parabola alone peaks at 6.2
    voids = fit_curve(PB, [8, 5, 4.2, 4.1, 4.05])
    assert voids(6) < 4
    assert voids.crossing(4, rising=False) is None
    assert np.isnan(voids(7))


def test_sma_voids_by_a_direct_count_of_volumes():
    assert volumetrics.vca_drc(2.7, 1620) == approx(40)
    coarse_stone_litres = 2350 * 0.94 * 0.75 / 2.7
    assert volumetrics.vca_mix(2.35, 6, 2.7, 75) == approx(100 - coarse_stone_litres / 10)


def test_nominal_size_is_one_above_the_first_sieve_to_retain_over_a_tenth():
    sieves = [25, 19, 12.5, 9.5, 4.75]
    assert grading.nominal_and_maximum_size(sieves, [100, 100, 90, 78, 50]) == (12.5, 19)
    assert grading.nominal_and_maximum_size(sieves, [95, 85, 70, 60, 50]) == (25, None)


def test_the_tsr_interval_covers_nine_times_in_ten_in_simulation():
    draws = np.random.default_rng(0).normal(1, 0.08, (2000, 2, 3))
    intervals = [moisture.tsr(800 * wet, 1000 * dry) for wet, dry in draws]
    assert np.mean([ratio.low <= 80 <= ratio.high for ratio in intervals]) == approx(0.9, abs=0.02)


@pytest.mark.parametrize("method", Method)
@pytest.mark.parametrize("model", STRESS_MODELS)
def test_modulus_coefficients_are_recovered(model, method):
    formula, names = STRESS_MODELS[model]
    k = (1200, 0.6, -0.3)[: len(names)]
    fit = fit_modulus(S3, SD, formula(S3, SD, *k), model, method)
    assert tuple(fit.coefficients.values()) == approx(k)
    assert fit.r2 == approx(1)


def test_modulus_standard_errors_match_scipy():
    mr = modulus.universal(S3, SD, 1200, 0.6, -0.3) * np.random.default_rng(1).lognormal(0, 0.05, 15)
    k, covariance = curve_fit(lambda _, *k: modulus.universal(S3, SD, *k), S3, mr, (1000, 0.5, 0))
    fit = fit_modulus(S3, SD, mr, method=Method.NONLINEAR)
    assert list(fit.coefficients.values()) == approx(k, rel=1e-4)
    assert list(fit.standard_errors.values()) == approx(np.sqrt(np.diag(covariance)), rel=1e-3)
    assert fit.se_sy == approx(np.sqrt(np.sum((mr - fit.predict(S3, SD)) ** 2) / 12) / mr.std(ddof=1))
    line = stats.linregress(np.log((3 * S3 + SD) / modulus.PA), np.log(mr / modulus.PA))
    errors = fit_modulus(S3, SD, mr, "k-theta").standard_errors
    assert (errors["k1"], errors["k2"]) == approx((math.exp(line.intercept) * line.intercept_stderr, line.stderr))


def test_one_stress_state_fits_nothing():
    with pytest.raises(PavelabError, match="vary too little"):
        fit_modulus([35] * 5, [100] * 5, [2e5, 2.1e5, 2e5, 1.9e5, 2e5])


def test_the_masonry_model_gives_and_recovers_its_papers_figures():
    k = (1850, 0.54, -0.13, 0.08)
    assert modulus.masonry_blend(68.9, 137.9, np.array([0, 30, 100]), *k) / 1000 == approx(
        [384.5, 314.1, 274.2],
        rel=5e-4,  # its pa is 101.3
    )
    s3, sd, rcm = np.tile(S3, 8), np.tile(SD, 8), np.repeat([0, 10, 20, 30, 45, 60, 80, 100], 15)
    fit = fit_masonry_blend(s3, sd, rcm, modulus.masonry_blend(s3, sd, rcm, *k))
    assert tuple(fit.coefficients.values()) == approx(k, rel=1e-4)


@pytest.mark.parametrize(
    ("fc", "sd", "mean"), [(28, 2, 30.68), (28, 5, 36.15), (50, 6, 58.98), (20, None, 27), (40, None, 49)]
)
def test_required_mean_strength(fc, sd, mean):
    assert concrete.required_mean_strength(fc, sd) == approx(mean)


@pytest.mark.parametrize("straying", [0, 0.05])
def test_the_strength_band_covers_nine_times_in_ten_in_simulation(straying):
    ages, random = np.array([3, 3, 7, 7, 14, 14, 28]), np.random.default_rng(2)
    shapes = random.lognormal(0, straying, (1500, 4))[:, [0, 0, 1, 1, 2, 2, 3]]
    draws = concrete.strength_at_age(ages, 35, 0.25) * shapes * random.lognormal(0, 0.06, (1500, 7))
    bands = np.array([concrete.fit_age_curve(ages[:-1], row[:-1]).band(28) for row in draws])
    assert 0.9 <= np.mean((bands[:, 0] <= draws[:, -1]) & (draws[:, -1] <= bands[:, 1])) <= 0.99


@pytest.mark.parametrize(
    ("file", "between", "beyond"), [("rcc-strength-413.xlsx", 0.95, 0.92), ("concrete-yeh.xls", 0.94, 0.91)]
)
def test_the_strength_band_on_real_mixes_covers_what_the_manual_says(real_data, file, between, beyond):
    frame = pd.read_excel(real_data / file, engine="calamine").drop_duplicates()
    *recipe, age, strength = frame.columns
    covered = {True: [], False: []}
    for _, mix in frame.groupby(recipe):
        for hidden in mix[age].unique() if mix[age].nunique() > 3 else ():
            seen = mix[mix[age] != hidden]
            low, high = concrete.fit_age_curve(seen[age], seen[strength]).band(hidden)
            inside = seen[age].min() < hidden < seen[age].max()
            covered[inside] += mix[strength][mix[age] == hidden].between(low, high).tolist()
    assert (np.mean(covered[True]), np.mean(covered[False])) == approx((between, beyond), abs=0.005)
