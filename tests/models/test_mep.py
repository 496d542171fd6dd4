import math

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import least_squares
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from pavelab.errors import PavelabError
from pavelab.forms.expression import OPERATORS, Term
from pavelab.models import MEPRegressor
from pavelab.models.mep import regressor
from pavelab.models.mep.equations import Rows, constants
from pavelab.models.mep.genes import TERMINAL, Task, Workspace, fitness
from pavelab.models.mep.guide import guide_rows
from pavelab.models.mep.intervals import ADD, DIV, OPERATOR_NAMES, SUB, widened_box
from pavelab.models.mep.programs import Program, differentiate
from pavelab.models.mep.terms import joined, summands, written_out
from pavelab.models.registry import make_learner

PAPER = "mep:operators=paper,error=mae,linear_scaling=False,fit_constants=False,allow_poles=True"
x0, x1, x2 = map(Term.input, range(3))


def concrete(rows, seed=0, noise=0.0):
    """Simulated: cement, water and age, and a strength that follows Bolomey's law and the logarithm of age."""
    rng = np.random.default_rng(seed)
    X = rng.uniform([200, 140, 3], [500, 220, 90], (rows, 3))
    return X, 18 * X[:, 0] / X[:, 1] + 6 * np.log(X[:, 2]) - 20 + rng.normal(0, noise, rows)


def random_term(rng, depth):
    if depth == 0:
        return Term.input(int(rng.integers(3))) if rng.random() < 0.6 else Term.of(rng.uniform(-1, 3))
    op = str(rng.choice(OPERATOR_NAMES))
    return joined(random_term(rng, depth - 1), op, random_term(rng, depth - 1) if OPERATORS[op].arity == 2 else None)


def bounds(term, box):
    return tuple(Program.of([term]).ranges(constants([term]), np.array(box))[0])


def three_searches(X, y):
    return [MEPRegressor(rounds=20, random_state=seed).fit(X, y) for seed in range(3)]


def test_recovers_a_law_with_its_constants():
    X, y = concrete(200, seed=1)
    for model in three_searches(*concrete(100)):
        assert model.predict(X) == pytest.approx(y, abs=1e-6)
        assert len(model.form_.steps) == 12


def test_recovers_a_constant_inside_a_function():
    x = np.linspace(1, 90, 60)[:, None]
    for model in three_searches(x, 45 - 38 * np.exp(-0.063 * x[:, 0])):
        assert model.predict([[0.5], [100]]) == pytest.approx(45 - 38 * np.exp([-0.0315, -6.3]), abs=1e-4)
        assert len(model.form_.steps) == 8


def test_the_papers_plain_mep_recovers_its_example():
    X = np.random.default_rng(0).uniform(1, 5, (40, 4))
    y = X[:, 0] - X[:, 1] / X[:, 0] + X[:, 3]
    model = make_learner(PAPER, operators="add sub div", generations=200, rounds=10).fit(X, y)
    assert model.predict(X) == pytest.approx(y, abs=1e-12)
    assert len(model.form_.steps) == 7


@pytest.mark.parametrize("best", [2, 4, 6])
def test_every_gene_of_the_papers_chromosome_is_a_candidate(best):
    genes = [(TERMINAL, 0, 0), (TERMINAL, 1, 0), (DIV, 1, 0), (TERMINAL, 2, 0), (SUB, 0, 2), (TERMINAL, 3, 0)]
    genes = np.array([*genes, (ADD, 4, 5)], dtype=np.int32)
    rng = np.random.default_rng(0)
    z = rng.uniform(1, 5, (4, 30))
    y = {2: z[1] / z[0], 4: z[0] - z[1] / z[0], 6: z[0] - z[1] / z[0] + z[3]}[best]
    box, no_basis = np.tile([1.0, 5.0], (4, 1)), np.empty((0, 30), np.float32)
    task = Task(4, box, np.float32(y + 0.01), no_basis, False, True, False, 20, 0.0)
    score = fitness(genes, task, Workspace.empty(z, 7, 20), rng)
    assert score == pytest.approx(2 * math.log(0.01), abs=1e-3)
    term = written_out(genes[: best + 1], [(1.0, Term.input(column)) for column in range(4)], scaling=False)
    assert term.expression().predict(z.T) == pytest.approx(y)


def test_gathering_factors_changes_a_gene_only_by_scale_and_shift():
    rng, compared = np.random.default_rng(0), 0
    X, factors = rng.uniform(1, 2, (20, 3)), rng.uniform(0.5, 1, 3)
    scaled = [*zip(factors, (x0, x1, x2), strict=True), (np.float64(1.7), None)]
    plain = [(1.0, x0), (1.0, x1), (1.0, x2), (1.7, None)]
    for _ in range(300):
        genes = [(TERMINAL, number, 0) for number in range(4)]
        for gene in range(4, 8):
            a, b = rng.permutation([gene - 1 if gene > 4 else 0, rng.integers(gene)])
            genes.append((rng.integers(len(OPERATOR_NAMES) if a != 3 else 5), a, b))
        expected = written_out(np.array(genes), plain, scaling=False).expression().predict(X * factors)
        if np.isfinite(expected).all() and 1e-6 < np.ptp(expected) < 1e6:
            found = written_out(np.array(genes), scaled, scaling=True).expression().predict(X)
            assert np.corrcoef(found, expected)[0, 1] == pytest.approx(1)
            compared += 1
    assert compared > 100


def test_a_sum_becomes_separate_terms():
    term = (Term.of(3) - (x0 + 2).apply("log")) + Term.of(0.5) * (x1 * x2 - 4)
    assert [part.expression().text("abc") for part in summands(term)] == ["log(a + 2.0)", "b * c"]


def test_a_shift_in_an_exponent_is_left_to_the_weight():
    (term,) = summands((Term.of(0.5) * (Term.of(40) - x0 / x1)).apply("exp"))
    assert term.expression().text("ab") == "exp(-0.5 * (a / b))"


def test_an_input_that_a_gene_uses_twice_stays_in_both_summands():
    genes = np.array([(TERMINAL, 0, 0), (TERMINAL, 1, 0), (DIV, 1, 0), (SUB, 0, 2)])
    term = written_out(genes, [(1.0, x0), (1.0, x1)], scaling=False)
    assert len(term.steps) == 5
    assert [part.expression().text("ab") for part in summands(term)] == ["a", "b / a"]


@pytest.mark.parametrize("op", OPERATOR_NAMES)
def test_gradients_of_constants_match_finite_differences(op):
    term = (x0 * 0.7 + 0.2).apply(op, x1 * 1.3 if OPERATORS[op].arity == 2 else None)
    columns, start = np.random.default_rng(0).uniform(0.2, 1.5, (2, 10)), constants([x1 / 3, term])
    program = Program.of([x1 / 3, term])
    values = program.values(start, columns)
    assert values[-1] == pytest.approx(term.expression().predict(columns.T), rel=1e-12)
    slopes = np.ones_like(values)
    differentiate(program.steps, values, slopes)
    for gradient, step in zip(slopes[program.constants], 1e-6 * np.eye(len(start)), strict=True):
        up, down = (program.values(start + sign * step, columns)[program.ends].sum(axis=0) for sign in (1, -1))
        assert gradient == pytest.approx((up - down) / 2e-6, rel=1e-6)


@pytest.mark.parametrize(("absolute_error", "outlier"), [(False, 0), (True, 40)])
def test_fitted_constants_and_absolute_error_ignoring_an_outlier(absolute_error, outlier):
    age = np.linspace(1, 90, 50)
    y = 5 + 40 * age / (age + 4) + outlier * (np.arange(50) == 20)
    rows = Rows(age[None], y, widened_box(age[:, None]), True, absolute_error, False, np.arange(0))
    equation = rows.fitted((Term.of(1) / (x0 + 9),), iterations=30)
    assert constants([equation.whole()]) == pytest.approx([45, 160, 4], rel=0.01)


def test_fitted_constants_are_scipys():
    X, y = concrete(80, noise=2)
    rows = Rows(X.T.copy(), y, widened_box(X), True, False, True, np.arange(0))
    equation = rows.fitted((x0 / (x1 + 30), (x2 + 5).apply("log")), iterations=50)
    peer = least_squares(
        lambda c: c[0] + c[1] * X[:, 0] / (X[:, 1] + c[2]) + c[3] * np.log(X[:, 2] + c[4]) - y, [1] * 5
    )
    assert equation.error == pytest.approx(np.sqrt(np.mean(peer.fun**2)), rel=1e-4)


def test_intervals_enclose_every_value():
    rng, finite = np.random.default_rng(0), 0
    box = np.array([[0.0, 2.0], [-1.0, 0.5], [1.0, 3.0]])
    X = np.vstack([rng.uniform(*box.T, (300, 3)), *box.T])
    for _ in range(600):
        term = random_term(rng, int(rng.integers(1, 4)))
        low, high = bounds(term, box)
        if math.isfinite(low):
            values, slack = term.expression().predict(X), 1e-12 * max(abs(low), abs(high))
            assert low - slack <= values.min() and values.max() <= high + slack
            finite += 1
    assert 200 < finite < 550


@pytest.mark.parametrize(
    "term",
    [x0 / (x0 - 2.653), (x0 - 2.6).apply("log"), (x0 - 2.65).apply("sqrt"), x0.apply("exp").apply("tan")],
    ids=lambda term: term.expression().text(["Gsb"]),
)
def test_intervals_find_a_pole(term):
    assert bounds(term, [(2.6, 2.75)]) == (-math.inf, math.inf)


def test_no_equation_has_a_pole_between_the_rows_even_where_the_data_suggest_one():
    x = np.r_[np.linspace(2.60, 2.645, 20), np.linspace(2.66, 2.75, 40)][:, None]
    y = 1300 + 1 / (x[:, 0] - 2.653)
    between = np.linspace(2.6, 2.75, 20_001)[:, None]
    for expression in MEPRegressor(rounds=20, guide_rows=0).fit(x, y).equations_["expression"]:
        assert np.abs(expression.predict(between) - 1300).max() < 5 * np.ptp(y)
        assert not {step.op for step in expression.steps} & {"sin", "cos", "tan"}
    unguarded = (MEPRegressor(rounds=20, guide_rows=0, allow_poles=True, random_state=seed) for seed in range(3))
    assert not all((np.abs(model.fit(x, y).predict(between)) < 1e4).all() for model in unguarded)


def test_a_term_that_the_intercept_nearly_cancels_is_refused_unless_it_is_an_input():
    X, y = concrete(40, noise=1)
    X[:, 1] = 1e6 + y
    rows = Rows(X.T.copy(), y, widened_box(X), True, False, False, np.arange(0)).guarded(np.random.default_rng(0))
    assert rows.fitted(((x0 + 1e6).apply("sqrt"),)).error == math.inf
    assert rows.fitted(((x0 + 10).apply("sqrt"),)).error < y.std()
    assert rows.fitted((x1,)).error < 1e-6


def test_no_equation_swings_between_two_like_binders_and_a_far_stiffer_one():
    rng = np.random.default_rng(0)
    X = np.column_stack([np.resize([400.0, 405.0, 700.0], 45), rng.uniform(4, 6, 45)])
    y = 10 + 2 * (X[:, 0] == 405) + X[:, 1] + rng.normal(0, 0.1, 45)
    gap = np.column_stack([np.linspace(450, 650, 30), np.full(30, 5)])

    def swings(**settings):
        return np.abs(MEPRegressor(**settings).fit(X, y).predict(gap) - y.mean()).max() > np.ptp(y)

    assert not any(swings(random_state=seed) for seed in range(5))
    # Two in three unguarded searches swing, and which of them do depends on the processor's rounding.
    assert any(swings(allow_poles=True, random_state=seed) for seed in range(10))


@pytest.mark.parametrize("spec", ["mep", "mep:error=mae,crossover=one_point", "mep:operators=paper", PAPER])
def test_the_printed_equation_is_the_model(spec):
    X, y = concrete(60, noise=1)
    frame = pd.DataFrame(X, columns=["cement", "water", "age"])
    model = make_learner(spec, rounds=8).fit(frame, y + 5 * np.sin(X[:, 0] / 50))
    names = {name: getattr(np, name) for name in ("sqrt", "exp", "log", "sin", "cos", "tan")} | dict(frame.items())
    exec(model.describe("fc"), names)
    assert np.array_equal(names["fc"], model.predict(frame))


def test_the_table_runs_from_short_to_accurate_and_marks_the_model():
    model = MEPRegressor(max_size=25).fit(*concrete(120, noise=2))
    table = model.equations_
    assert list(table.columns) == ["size", "held-out rmse", "chosen", "expression"]
    assert table["size"].tolist() == sorted({len(expression.steps) for expression in table["expression"]})
    assert table["size"].between(1, 25).all()
    (chosen,) = table[table["chosen"]].to_dict("records")
    assert chosen["expression"] == model.form_
    assert chosen["held-out rmse"] <= 1.1 * table["held-out rmse"].min() < 3


def test_an_equation_that_misses_one_held_out_mix_wildly_is_ruled_out():
    squares = np.array([[1, 1, 1, 1], [1.5, 0.5, 1.4, 0.8], [1, 1, 0.5, 90], [1, 1, 1, np.inf], [1.1, 1.1, 1.1, 1.1]])
    with np.errstate(invalid="ignore"):
        assert regressor._as_good_as_the_best(squares, np.arange(4)).tolist() == [True, True, False, False, False]


def test_the_left_out_error_is_that_of_refitting_without_each_mix():
    groups = np.repeat(np.arange(12), np.arange(12) % 3 + 1)
    X, y = (part[groups] for part in concrete(12, noise=2))
    y += np.random.default_rng(1).normal(0, 1, len(y))
    rows = Rows(X.T.copy(), y, widened_box(X), True, False, False, groups)
    design = np.column_stack([X[:, 0] / X[:, 1], X[:, 2]])
    predicted = cross_val_predict(LinearRegression(), design, y, groups=groups, cv=LeaveOneGroupOut())
    assert rows.fitted((x0 / x1, x2)).error == pytest.approx(np.sqrt(np.mean((predicted - y) ** 2)))


def test_the_guide_does_not_see_the_held_out_mixes(monkeypatch):
    seen = []
    monkeypatch.setattr(regressor, "guide_rows", lambda X, *rest: seen.append(len(X)) or guide_rows(X, *rest))
    MEPRegressor(held_out_share=0.2, rounds=2).fit(*concrete(20, noise=2))
    assert seen == [16]


def test_guide_rows_hold_only_tested_values_and_follow_the_trend():
    X, y = concrete(60, noise=0.5)
    guide = guide_rows(X, y, np.arange(60), 100, np.random.default_rng(0))
    assert all(np.isin(new, tested).all() for new, tested in zip(guide.X.T, X.T, strict=True))
    assert len(np.unique(np.vstack([X, guide.X]), axis=0)) > 110
    truth = 18 * guide.X[:, 0] / guide.X[:, 1] + 6 * np.log(guide.X[:, 2]) - 20
    assert np.std(guide.y - truth) < 0.15 * y.std()


def test_the_guide_tells_two_binders_of_like_viscosity_apart():
    rng = np.random.default_rng(0)
    X = np.column_stack([np.resize([400.0, 402.0, 700.0], 45), rng.uniform(4, 6, 45)])

    def stability(X):
        return 10 + 3 * (X[:, 0] == 402) - (X[:, 1] - 5) ** 2

    guide = guide_rows(X, stability(X) + rng.normal(0, 0.1, 45), np.arange(45), 100, rng)
    assert np.abs(guide.y - stability(guide.X)).mean() < 0.15


def test_no_guide_row_has_two_binders_or_none():
    rng = np.random.default_rng(0)
    modified, dose = np.arange(30) % 2, rng.uniform(5.5, 6.5, 30)
    X = np.column_stack([dose * modified, dose * (1 - modified), rng.random((30, 8))])
    guide = guide_rows(X, dose + modified, np.arange(30), 100, rng)
    assert len(guide.X) == 100
    assert (np.count_nonzero(guide.X[:, :2], axis=1) == 1).all()


def test_a_noisy_law_stays_short_although_guide_rows_blur_it():
    models = three_searches(*concrete(100, noise=0.5))
    X, truth = concrete(200, seed=1)
    assert np.median([len(model.form_.steps) for model in models]) <= 16  # the law's own is 12
    assert all(np.std(model.predict(X) - truth) < 0.25 for model in models)


def test_held_out_mixes_are_whole_and_unseen(monkeypatch):
    searched = []
    search = regressor.Search
    monkeypatch.setattr(regressor, "Search", lambda rows, *rest: searched.append(rows) or search(rows, *rest))
    X, y = concrete(20, noise=2)
    groups = np.repeat(np.arange(20), 3)
    table = MEPRegressor(held_out_share=0.2, rounds=6, guide_rows=0).fit(X[groups], y[groups], groups).equations_
    seen, counts = np.unique(searched[0].y, return_counts=True)
    assert counts.tolist() == [3] * 16
    assert table["held-out rmse"][0] == pytest.approx(np.sqrt(np.mean((np.setdiff1d(y, seen) - seen.mean()) ** 2)))


@pytest.mark.parametrize("spec", ["mep", "mep:error=mae", PAPER])
@pytest.mark.parametrize("rows", [1, 2, 3, 5, 10])
def test_few_rows_with_constant_and_collinear_columns(spec, rows):
    X, y = concrete(rows, noise=1)
    X = np.column_stack([X, np.zeros(rows), np.full(rows, 0.1), 2 * X, -X])
    model = make_learner(spec).fit(X, y)
    assert np.isfinite(model.predict(X)).all()
    assert len(model.form_.steps) <= rows + 2
    assert not {3, 4} & set(model.form_.inputs)
    assert make_learner(spec).fit(X, np.full(rows, 0.1)).describe() == "y = 0.1"


@pytest.mark.parametrize(
    "bad",
    [
        "operators=trig",
        "operators=3",
        "error=rmse",
        "genes=0",
        "rounds=many",
        "held_out_share=1",
        "allow_poles=no",
        "guide_rows=-1",
    ],
)
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(PavelabError, match=bad.partition("=")[0]):
        make_learner(f"mep:{bad}").fit(*concrete(10))


def test_printing_changes_no_digit_of_any_expression():
    rng, X = np.random.default_rng(0), np.random.default_rng(1).uniform(0.5, 2, (20, 3))
    names = {name: getattr(np, name) for name in OPERATOR_NAMES[5:]} | dict(zip("abc", X.T, strict=True))
    for _ in range(300):
        first, second = random_term(rng, 1), random_term(rng, 2)
        expression = (x0 * x0 * first + -1.5 * x1 / second - first * first * first).expression()
        if np.isfinite(predicted := expression.predict(X)).all():
            assert np.array_equal(eval(expression.text("abc"), names), predicted)
