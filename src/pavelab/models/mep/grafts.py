"""Changes inside an equation's terms, which evolution cannot make: it finds each term whole."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from pavelab.forms.expression import Term
from pavelab.models.mep.equations import Rows, Tangent, constants
from pavelab.models.mep.programs import Program
from pavelab.models.mep.terms import LONGEST_TERM, joined, part, regathered, replaced, times


class _Site(NamedTuple):
    """Where a graft goes: it is added to the part of a term that ends at step `place`, or multiplies it."""

    term: int
    place: int
    op: str
    effect: np.ndarray  #: what a graft of 1 there adds to the equation, on each row


class Grafter:
    """Ranks every graft of a donor at every site by the equation's derivatives, so that only the best need be fitted.

    A donor is a constant or an input: as it is, or its root, logarithm or reciprocal, as far as `operators` allow.
    """

    def __init__(self, rows: Rows, inputs: np.ndarray, operators: Collection[str]) -> None:
        self.rows, self.operators = rows, operators
        donors = [Term.of(1), *(donor for column in inputs.tolist() for donor in self._donors(column))]
        self.donors = [d for d in donors if np.isfinite(Program.of([d]).ranges(constants([d]), rows.box)).all()]
        program = Program.of(self.donors)
        self.values = program.values(constants(self.donors), rows.columns)[program.ends]
        self.sizes = np.array([1 + len(_scaled(1, donor).steps) for donor in self.donors])
        self.inputs = [donor.expression().inputs for donor in self.donors]

    def _donors(self, column: int) -> Iterator[Term]:
        yield (x := Term.input(column))
        if len(np.unique(self.rows.columns[column])) > 2:  # on two values every curve is a line
            curves = {"sqrt": x.apply("sqrt"), "log": x.apply("log"), "div": joined(Term.of(1), "div", x)}
            yield from (curve for op, curve in curves.items() if op in self.operators)

    def grafted(self, terms: tuple[Term, ...], room: int, parsimony: float) -> Iterator[tuple[Term, ...]]:
        """The terms with each graft that fits in `room` and promises to pay for it, the most promising first."""
        tangent = self.rows.tangent(terms)
        if tangent is None or room < self.sizes.min():
            return
        # The last site stands for a new term.
        sites = [*self._sites(terms, tangent), _Site(len(terms), 0, "add", np.ones(len(self.rows.y)))]
        factors, gains = self._trials(np.array([site.effect for site in sites]), tangent)
        lengths = np.array([*(len(term.steps) for term in terms), 0])[[site.term for site in sites]]
        fits = self.sizes <= np.minimum(room, LONGEST_TERM - lengths)[:, None]
        profits = np.where(fits & np.isfinite(gains), gains - parsimony * self.sizes, 0)
        offered = set()
        for number, donor in zip(*np.unravel_index(np.argsort(-profits, axis=None), profits.shape), strict=True):
            if profits[number, donor] <= 0:
                return
            if (key := (number, *self.inputs[donor])) not in offered:  # an input's curves are much alike
                offered.add(key)
                yield self._graft(terms, sites[number], donor, factors[number, donor])

    def _sites(self, terms: tuple[Term, ...], tangent: Tangent) -> Iterator[_Site]:
        """One for each sum and each product. A graft on any of its parts would be the same, or nearly."""
        first, slopes = 0, np.where(np.isfinite(tangent.slopes), tangent.slopes, 0)
        for number, term in enumerate(terms if "add" in self.operators else ()):
            users = {operand: step.op for step in term.steps for operand in step.operands}
            for place in (place for place, step in enumerate(term.steps) if step.op != "constant"):
                if users.get(place, "add") not in ("add", "sub"):
                    yield _Site(number, place, "add", slopes[first + place])
                if users.get(place) not in ("mul", "div", "sqrt", "log") and "mul" in self.operators:
                    yield _Site(number, place, "mul", slopes[first + place] * tangent.values[first + place])
            first += len(term.steps)

    def _trials(self, effects: np.ndarray, tangent: Tangent) -> tuple[np.ndarray, np.ndarray]:
        """For each site and donor, the best factor and the fall in 2 ln(RMSE), to first order, all else refitted."""
        whole = effects**2 @ (self.values**2).T
        spanned = np.array([(effect * tangent.basis) @ self.values.T for effect in effects])
        new, pulls = whole - (spanned**2).sum(axis=1), (effects * tangent.residuals) @ self.values.T
        factors = pulls / np.where(new > 1e-11 * whole, new, np.inf)
        return factors, -np.log(np.maximum(1 - factors * pulls / (tangent.residuals @ tangent.residuals), 1e-12))

    def _graft(self, terms: tuple[Term, ...], site: _Site, donor: int, factor: float) -> tuple[Term, ...]:
        if site.term == len(terms):
            return *terms, self.donors[donor]
        graft = _scaled(factor, self.donors[donor])
        if site.op == "mul":  # about 1 where it counts, so that the part keeps its size
            level = 1 - factor * (site.effect**2 @ self.values[donor]) / (site.effect @ site.effect)
            graft = joined(graft, "add", Term.of(level))
        stock = terms[site.term]
        grown = replaced(stock, site.place, joined(part(stock, site.place), site.op, graft))
        return *terms[: site.term], *regathered(grown), *terms[site.term + 1 :]


def _scaled(factor: float, donor: Term) -> Term:
    return Term.of(factor) if donor.steps[-1].op == "constant" else times(factor, donor)


def cut_back(terms: tuple[Term, ...], rng: np.random.Generator) -> tuple[Term, ...]:
    """The terms with one or more random cuts: an operator gives way to an operand, or a whole term goes."""
    while terms:
        cuts = [(number, cut) for number, term in enumerate(terms) for cut in (None, *_cuts(term))]
        number, cut = cuts[rng.integers(len(cuts))]
        terms = _with_cut(terms, number, cut)
        if rng.random() < 0.5:
            break
    return terms


def shortened(terms: tuple[Term, ...]) -> Iterator[tuple[Term, ...]]:
    """The terms with each of their operators in turn giving way to an operand."""
    return (_with_cut(terms, number, cut) for number, term in enumerate(terms) for cut in _cuts(term))


def _with_cut(terms: tuple[Term, ...], number: int, cut: tuple[int, int] | None) -> tuple[Term, ...]:
    """The terms with one of `_cuts` made in that one, or with None, without it."""
    term = terms[number]
    rest = regathered(replaced(term, cut[0], part(term, cut[1]))) if cut else ()
    return *terms[:number], *rest, *terms[number + 1 :]


def _cuts(term: Term) -> list[tuple[int, int]]:
    steps = term.steps
    return [(place, kept) for place, step in enumerate(steps) for kept in step.operands if steps[kept].op != "constant"]
