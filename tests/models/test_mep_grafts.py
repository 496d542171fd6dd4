import numpy as np
import pytest

from pavelab.forms.expression import Term
from pavelab.models import MEPRegressor
from pavelab.models.mep.equations import Rows
from pavelab.models.mep.grafts import Grafter, cut_back, shortened
from pavelab.models.mep.intervals import OPERATOR_NAMES, widened_box
from pavelab.models.mep.terms import LONGEST_TERM, joined, regathered, replaced
from tests.models.test_mep import random_term

x0, x1, x2 = map(Term.input, range(3))
X = np.random.default_rng(0).uniform([200, 140, 3], [500, 220, 90], (80, 3))
cement, water, age = X.T


def grafter(y, operators=OPERATOR_NAMES):
    rows = Rows(X.T.copy(), y, widened_box(X), True, False, False, np.arange(0))
    return Grafter(rows, np.arange(3), operators)


def texts(terms):
    return [term.expression().text("cwt") for term in terms]


@pytest.mark.parametrize(
    "law",
    [cement / water + np.sqrt(age) / 9, cement / water * (np.log(age) + 2), cement / (water + 0.3 * age)],
    ids=["a new term", "a factor", "inside a divisor"],
)
def test_one_of_the_first_grafts_completes_the_law(law):
    search = grafter(5 + 18 * law)
    best = list(search.grafted((x0 / x1,), 20, 0.002))[:3]
    errors = [search.rows.fitted(terms, 30).error for terms in best]
    assert min(errors) < 0.03 * search.rows.fitted((x0 / x1,)).error


def test_no_graft_is_offered_without_room_or_without_gain():
    assert not list(grafter(cement / water + age).grafted((x0 / x1,), 1, 0.002))
    noisy = grafter(cement / water + np.random.default_rng(1).normal(0, 0.1, len(X)))
    assert not list(noisy.grafted((x0 / x1,), 20, 0.1))


def test_a_search_keeps_to_its_operators_and_to_readable_terms():
    y = cement / water * np.log(age) + np.sqrt(water * age) / 30
    model = MEPRegressor(operators="add sub mul", max_size=90, guide_rows=0, rounds=12).fit(X, y)
    assert {step.op for step in model.form_.steps} <= {"input", "constant", "add", "sub", "mul"}
    (long,) = regathered(joined(x0 * x1 + x2, "mul", joined(x0 + x1 + 1, "mul", x2 + x0)))
    assert LONGEST_TERM - 4 <= len(long.steps) <= LONGEST_TERM
    assert max(len(t.steps) for terms in grafter(y).grafted((long,), 60, 0) for t in terms) <= LONGEST_TERM + 2


def test_regathering_keeps_what_a_term_can_fit():
    rng, compared, rows = np.random.default_rng(0), 0, X / X.mean(axis=0)
    for _ in range(400):
        term = random_term(rng, int(rng.integers(1, 4)))
        values = term.expression().predict(rows)
        if np.isfinite(values).all() and 1e-6 < np.ptp(values) < 1e6:
            design = np.column_stack([np.ones(len(X)), *(t.expression().predict(rows) for t in regathered(term))])
            assert design @ np.linalg.lstsq(design, values)[0] == pytest.approx(values, abs=1e-6 * np.ptp(values))
            compared += 1
    assert compared > 150


def test_a_part_is_replaced_where_it_stands():
    term = joined(x0 + 2, "div", x1.apply("log"))
    assert texts([replaced(term, 3, x1 * x2), replaced(term, 2, x2)]) == ["(c + 2.0) / log(w * t)", "t / log(w)"]


def test_cuts_shorten_and_leave_other_terms_alone():
    terms = (joined(x0 + 2, "div", x1), x2)
    assert [texts(each) for each in shortened(terms)] == [["c / w", "t"], ["c", "t"], ["w", "t"]]
    cuts = {tuple(texts(cut_back(terms, np.random.default_rng(seed)))) for seed in range(60)}
    assert {("c / w", "t"), ("t",), ("(c + 2.0) / w",)} <= cuts
    assert tuple(texts(terms)) not in cuts
