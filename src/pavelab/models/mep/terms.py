"""Terms in the user's own units: written out from genes, taken apart and put together."""

from collections.abc import Sequence

import numpy as np

from pavelab.forms.expression import OPERATORS, Step, Term
from pavelab.models.mep.genes import TERMINAL
from pavelab.models.mep.intervals import OPERATOR_NAMES

#: A longer one is hard to read.
LONGEST_TERM = 25
#: factor × term. Without a term it is the constant `factor`.
Scaled = tuple[float, Term | None]


def joined(first: Term, op: str, second: Term | None = None) -> Term:
    """Like `Term.apply`, but no step is shared, so each constant is fitted alone and each part is a slice."""
    if second is None:
        return first.apply(op)
    shift = len(first.steps)
    moved = [step._replace(a=step.a + shift, b=step.b + shift) if step.operands else step for step in second.steps]
    return Term((*first.steps, *moved, Step(op, shift - 1, shift + len(moved) - 1)))


def written_out(genes: np.ndarray, terminals: Sequence[Scaled], scaling: bool) -> Term:
    """The expression of the last of the genes.

    With `scaling` it is written up to a factor and a shift, which linear scaling supplies. The factors that brought
    the inputs to one scale then cancel or gather, and leave one constant wherever one can change the fit: in a sum,
    and in the argument of a function. Those are the constants that are fitted afterwards.
    """

    def decoded(position: int) -> Scaled:
        code, a, b = genes[position].tolist()
        if code == TERMINAL:
            return terminals[a]
        op = OPERATOR_NAMES[code]
        operands = [decoded(operand) for operand in (a, b)[: OPERATORS[op].arity]]
        if not scaling:
            first, *others = (term or Term.of(factor) for factor, term in operands)
            return 1.0, joined(first, op, *others)
        if op == "log" and position == len(genes) - 1:
            return 1.0, _bare(operands[0]).apply(op)
        return _gathered(op, operands[0], operands[-1])

    return _bare(decoded(len(genes) - 1))


def _gathered(op: str, left: Scaled, right: Scaled) -> Scaled:
    (a, first), (b, second) = left, right
    if op in ("add", "sub"):
        if first is None:
            return b, joined(Term.of(a / b), op, second)
        return a, joined(first, op, _in_full((b / a, second)))
    if op == "mul":
        return a * b, joined(first, op, second) if first and second else first or second
    if op == "div":
        return a / b, joined(_bare(left), op, second) if second else first
    if op == "sqrt" and a > 0:
        return a**0.5, _bare(left).apply(op)
    if op == "pow" and second is None and a > 0:
        return a**b, joined(_bare(left), op, Term.of(b))
    return np.float64(1), joined(_in_full(left), op, _in_full(right) if op == "pow" else None)


def _bare(scaled: Scaled) -> Term:
    return scaled[1] or Term.of(1)


def _in_full(scaled: Scaled) -> Term:
    factor, term = scaled
    return Term.of(factor) if term is None else times(factor, term)


def takes_factor(term: Term) -> bool:
    """Whether the term is a constant over something, so that a factor can go into that constant."""
    return term.steps[-1].op == "div" and term.steps[-1].a == 0 and term.steps[0].op == "constant"


def times(factor: float, term: Term) -> Term:
    if takes_factor(term):
        return Term((*Term.of(factor * term.steps[0].value).steps, *term.steps[1:]))
    return joined(Term.of(factor), "mul", term)


def summands(term: Term) -> tuple[Term, ...]:
    """The term as separate terms, without the factors and shifts that their weights make needless."""
    last = term.steps[-1]
    varying = [side for operand in last.operands if _varies(side := part(term, operand))]
    if last.op in ("add", "sub") or (last.op == "mul" and len(varying) == 1):
        return tuple(summand for side in varying for summand in summands(side))
    if last.op == "exp" and varying:
        factor, exponent = _unshifted(varying[0])
        return ((exponent if factor == 1 else times(factor, exponent)).apply("exp"),)
    return (term,) if _varies(term) else ()


def _unshifted(term: Term) -> tuple[float, Term]:
    """The term as factor × rest, but for a shift."""
    last = term.steps[-1]
    if last.op in ("add", "sub", "mul"):
        for side, operand in enumerate(last.operands):
            if term.steps[operand].op == "constant":
                factor, rest = _unshifted(part(term, last.operands[1 - side]))
                own = term.steps[operand].value if last.op == "mul" else -1 if (last.op, side) == ("sub", 0) else 1
                return own * factor, rest
    return 1.0, term


def _varies(term: Term) -> bool:
    return any(step.op == "input" for step in term.steps)


def part(term: Term, place: int) -> Term:
    """The subexpression that ends at step `place`."""
    first = place
    while term.steps[first].operands:
        first = term.steps[first].a
    steps = term.steps[first : place + 1]
    return Term(tuple(Step(s.op, *(operand - first for operand in s.operands)) if s.operands else s for s in steps))


def replaced(term: Term, place: int, new: Term) -> Term:
    """The term with `new` for the subexpression that ends at step `place`."""
    last = term.steps[-1]
    if place == len(term.steps) - 1:
        return new
    first, *others = (part(term, operand) for operand in last.operands)
    if place <= last.a:
        return joined(replaced(first, place, new), last.op, *others)
    return joined(first, last.op, replaced(others[0], place - last.a - 1, new))


def regathered(term: Term) -> tuple[Term, ...]:
    """The summands of a term that was changed, with its constants gathered again as `written_out` leaves them."""
    worked: list[Scaled] = []
    for step in term.steps:
        operands = [worked[operand] for operand in step.operands]
        if not operands:  # in NumPy's numbers, which may overflow or be divided by zero
            worked.append((np.float64(1), Term((step,))) if step.op == "input" else (np.float64(step.value), None))
        elif not any(varying for _, varying in operands):
            worked.append((np.float64(OPERATORS[step.op].function(*(factor for factor, _ in operands))), None))
        elif step.op == "log" and len(worked) == len(term.steps) - 1 and operands[0][0] > 0:
            worked.append((1.0, _bare(operands[0]).apply("log")))
        else:
            worked.append(_gathered(step.op, operands[0], operands[-1]))
    return summands(_bare(worked[-1]))
