"""Each form that is an equation or a set of rules, as paragraphs of LaTeX."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pavelab.export.leaves import leaf_rules
from pavelab.forms.blend import AnyForm, Blend
from pavelab.forms.expression import Expression, tidied
from pavelab.forms.polynomial import Polynomial, powers
from pavelab.forms.rules import Condition, Rule, Rules
from pavelab.forms.sugeno import TRIANGLE_FLOOR, SugenoSystem
from pavelab.forms.trees import TreeEnsemble

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
# Each operator's notation, how tightly it binds, and how tightly its operands must bind to go without brackets.
_NOTATION = {
    "add": ("{} + {}", _SUM, (_SUM, _PRODUCT)),
    "sub": ("{} - {}", _SUM, (_SUM, _PRODUCT)),
    "mul": (r"{} \cdot {}", _PRODUCT, (_PRODUCT, _PRODUCT)),
    "div": (r"\frac{{{}}}{{{}}}", _PRODUCT, (_SUM, _SUM)),
    "pow": ("{}^{{{}}}", _POWER, (_ATOM, _SUM)),
    "sqrt": (r"\sqrt{{{}}}", _POWER, (_SUM,)),
    "abs": (r"\left|{}\right|", _ATOM, (_SUM,)),
    "log": (r"\ln\left({}\right)", _POWER, (_SUM,)),
    **{name: (rf"\{name}\left({{}}\right)", _POWER, (_SUM,)) for name in ("exp", "sin", "cos", "tan")},
    **{name: (rf"\{name}\left({{}}, {{}}\right)", _POWER, (_SUM, _SUM)) for name in ("max", "min")},
}
_LONGEST_PART = 70  # characters of LaTeX; two such parts fill a line
_MEMBERSHIPS = {
    "gaussian": r"\mu(x, c, s) &= \exp\left(-0.5 \cdot \left(\frac{x - c}{s}\right)^{2}\right)",
    "bell": r"\mu(x, c, a, b) &= \frac{1}{1 + \left|\frac{x - c}{a}\right|^{2 \cdot b}}",
    "triangular": rf"\mu(x, c, l, r) &= \max\left({TRIANGLE_FLOOR}, "
    r"1 - \max\left(\frac{c - x}{l}, \frac{x - c}{r}\right)\right)",
}


class Symbol(NamedTuple):
    """A feature in the mathematics, with the escaped names of its categories."""

    name: str
    levels: tuple[str, ...] = ()


def form_paragraphs(form: AnyForm, symbols: Sequence[Symbol], result: str) -> Iterator[str]:
    """The paragraphs that define the symbol `result`."""
    names = [symbol.name for symbol in symbols]
    match form:
        case Polynomial():
            yield aligned(_polynomial(form, names, result))
        case Expression():
            yield aligned(expression_lines(form, names, result))
        case Rules():
            yield from _rules(form.rules, symbols, result)
            if filled := [_equal(symbols[j], fill) for j in form.inputs if (fill := form.fills[j]) is not None]:
                yield f"A missing input counts as follows: {', '.join(filled)}."
        case TreeEnsemble():
            leaves = [leaf._replace(intercept=form.intercept + leaf.intercept) for leaf in leaf_rules(form)]
            yield from _rules(leaves, symbols, result)
        case SugenoSystem():
            yield from _sugeno(form, names, result)
        case Blend():
            yield from _blend(form, symbols, result)
        case _:
            raise TypeError(f"a {form.kind} form is not an equation")


def aligned(lines: Iterable[str]) -> str:
    return "\n".join([r"\begin{align*}", " \\\\\n".join(lines), r"\end{align*}"])


def _number(value: float) -> str:
    digits, _, exponent = repr(float(value)).removesuffix(".0").partition("e")
    return rf"{digits} \times 10^{{{int(exponent)}}}" if exponent else digits


def _signed(value: float) -> str:
    return f"{'-' if value < 0 else '+'} {_number(abs(value))}"


def _sum(result: str, intercept: float, terms: Iterable[tuple[float, Sequence[str]]]) -> list[str]:
    """A term a line, since each number has all its digits."""
    products = [r" \cdot ".join([_signed(coefficient), *factors]) for coefficient, factors in terms]
    products = [re.sub(r"^([+-]) 1 \\cdot", r"\1", product) for product in products]
    first = products.pop(0).removeprefix("+ ") if products and not intercept else _number(intercept)
    return [f"{result} &= {first}", *(rf"&\quad {product}" for product in products)]


def _subscripted(letter: str, result: str, number: int) -> str:
    """A name for a part of `result` that no other part has."""
    return f"{letter}_{{{number}}}" if result == "y" else f"{letter}_{{{result},{number}}}"


def _polynomial(form: Polynomial, names: Sequence[str], result: str) -> list[str]:
    factors = [
        rf"\left({name} {_signed(-centre)}\right)" if centre else name
        for name, centre in zip(names, form.centre, strict=True)
    ]
    products = [[factors[j] + f"^{{{n}}}" * (n > 1) for j, n in powers(term)] for term in form.terms]
    return _sum(result, form.intercept, zip(form.coefficients, products, strict=True))


def expression_lines(form: Expression, names: Sequence[str], result: str) -> list[str]:
    """The equation, after a line for each part that is long or is used twice."""
    steps = tidied(form.steps)
    uses = Counter(operand for step in steps for operand in step.operands)
    lines: list[str] = []
    parts: list[tuple[str, int]] = []
    for position, step in enumerate(steps):
        if step.op == "input":
            parts.append((names[step.a], _ATOM))
        elif step.op == "constant":
            text = _number(step.value)
            parts.append((text, _PRODUCT if step.value < 0 or "times" in text else _ATOM))
        else:
            notation, binding, needed = _NOTATION[step.op]
            operands = zip((parts[operand] for operand in step.operands), needed, strict=True)
            shown = [part if own >= need else rf"\left({part}\right)" for (part, own), need in operands]
            if step.op in ("add", "sub", "mul") and shown[1].startswith("-"):
                shown[1] = rf"\left({shown[1]}\right)"
            text = notation.format(*shown)
            if uses[position] > 1 or (uses[position] and len(text) > _LONGEST_PART):
                name = _subscripted("t", result, len(lines) + 1)
                lines.append(f"{name} &= {text}")
                text, binding = name, _ATOM
            parts.append((text, binding))
    return [*lines, f"{result} &= {parts[-1][0]}"]


def _rules(rules: Sequence[Rule], symbols: Sequence[Symbol], result: str) -> Iterator[str]:
    if len(rules) > 1:
        yield "The first rule that holds is used."
    if any(effect.categories is not None for rule in rules for effect in rule.effects):
        yield "A test in square brackets is 1 if it holds, and otherwise 0."
    for number, rule in enumerate(rules, 1):
        terms = [
            (coefficient, [symbols[j].name if codes is None else f"[{_member(symbols[j], codes)}]"])
            for j, coefficient, codes in rule.effects
        ]
        tests = " and ".join(_condition(condition, symbols[condition.column]) for condition in rule.conditions)
        opening = rf"\textbf{{Rule {number}.}} {f'If {tests}' if number < len(rules) else 'Otherwise'}:" + "\n"
        yield (opening if len(rules) > 1 else "") + aligned(_sum(result, rule.intercept, terms))


def _member(symbol: Symbol, codes: Sequence[int]) -> str:
    members = [rf"\text{{{symbol.levels[code]}}}" if symbol.levels else str(code) for code in codes]
    return rf"{symbol.name} \in \{{{', '.join(members)}\}}"


def _equal(symbol: Symbol, value: float) -> str:
    return f"${symbol.name}$ as {symbol.levels[int(value)] if symbol.levels else f'${_number(value)}$'}"


def _condition(condition: Condition, symbol: Symbol) -> str:
    if condition.categories == () and condition.missing:
        return f"${symbol.name}$ is missing"
    if condition.categories is not None:
        test = f"${_member(symbol, condition.categories)}$"
    elif condition.up_to is not None:
        above = "" if condition.above is None else f"{_number(condition.above)} < "
        test = rf"${above}{symbol.name} \le {_number(condition.up_to)}$"
    else:
        test = (
            f"${symbol.name}$ is given" if condition.above is None else f"${symbol.name} > {_number(condition.above)}$"
        )
    return f"({test} or ${symbol.name}$ is missing)" if condition.missing else test


def _sugeno(form: SugenoSystem, names: Sequence[str], result: str) -> Iterator[str]:
    yield "Each rule has a weight $w$ and an equation $f$.\n" + aligned([_MEMBERSHIPS[form.membership]])
    pairs = [(_subscripted("w", result, k + 1), _subscripted("f", result, k + 1)) for k in range(len(form.intercepts))]
    for rule, (weight, equation) in enumerate(pairs):
        lines = []
        for k, column in enumerate(form.premise_columns):
            shape = [form.centres[rule, k], form.widths[rule, k], form.shapes[rule, k]]
            arguments = ", ".join(map(_number, shape[: 2 if form.membership == "gaussian" else 3]))
            lines.append((r"&\quad \cdot" if k else f"{weight} &=") + rf" \mu({names[column]}, {arguments})")
        slopes = [(slope, [name]) for slope, name in zip(form.slopes[rule], names, strict=True) if slope]
        lines = [*(lines or [f"{weight} &= 1"]), *_sum(equation, form.intercepts[rule], slopes)]
        yield rf"\textbf{{Rule {rule + 1}.}}" + "\n" + aligned(lines)
    mean = r"\frac{\sum_r w_r \cdot f_r}{\sum_r w_r}"
    yield f"Over these {len(pairs)} rules:\n" + aligned([f"{result} &= {mean}"])


def _blend(form: Blend, symbols: Sequence[Symbol], result: str) -> Iterator[str]:
    links = {"identity": "{}", "square": r"\max\left({}, 0\right)^{{2}}", "exp": r"\exp\left({}\right)"}
    terms = []
    for number, part in enumerate(form.parts, 1):
        name = "u" if result == "y" and len(form.parts) == 1 else _subscripted("u", result, number)
        yield from form_paragraphs(
            part.form, symbols if part.columns is None else [symbols[j] for j in part.columns], name
        )
        terms.append((part.weight, [links[part.link].format(name)]))
    yield aligned(_sum(result, 0, terms))
