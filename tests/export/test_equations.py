"""The printed equations are read back, as a reader would take them, and evaluated."""

import contextlib
import math
import re

import numpy as np
import pandas as pd
import pytest

import pavelab
from pavelab.export import NeedsStandIn, export
from pavelab.export.latex import escaped
from pavelab.export.latex_forms import expression_lines
from pavelab.fitting.variables import encode
from pavelab.forms.expression import Term
from pavelab.tables import read
from tests.export.cases import CASES, ODD_NAME, case

NOT_EQUATIONS = ("auto", "svr", "lssvm", "gp", "random-forest", "extra-trees", "xgboost", "ann", "three concretes")
EQUATIONS = [name for name in CASES if name.split(":")[0] not in NOT_EQUATIONS]
FUNCTIONS = {name: getattr(math, name) for name in ("exp", "log", "sqrt", "sin", "cos", "tan")}


def as_python(latex):
    latex = re.sub(r"\\text\{(.*?)\}(?=, \\text|\\\})", lambda match: f"level({match[1].encode().hex()!r})", latex)
    while (plain := re.sub(r"_\{([\w,]+)\}", lambda match: "_" + match[1].replace(",", "_"), latex)) != latex:
        latex = plain
    for old, new in [
        *((r" \times 10^{", "e{"), (r"\left|", "abs("), (r"\right|", ")"), (r"\left", ""), (r"\right", "")),
        *((r"\cdot", "*"), (r"\ln", "log"), (r"\le", "<="), (r"\frac", ""), ("}{", ")/("), ("^", "**")),
        *(("[", "("), ("]", ")"), (r"\{", "["), (r"\}", "]"), (r"&\quad", ""), ("&", ""), ("\\", "")),
    ]:
        latex = latex.replace(old, new)
    return re.sub(r"e\{(-?\d+)\}", r"e\1", latex).replace("{", "(").replace("}", ")").replace("\n", " ").strip()


def evaluate_latex(document, mix):
    """`mix` maps each input's escaped name to its value. Returns y."""
    values = FUNCTIONS | {"level": lambda text: bytes.fromhex(text).decode()}
    values |= {f"x_{number}": value for number, value in enumerate(mix.values(), 1)}
    ruled = False
    for paragraph in document.split(r"\subsection*")[1].split("\n\n"):
        if match := re.fullmatch(r"\$(.*?)\$ is 1 if (.*) is (.*), and otherwise 0\.", paragraph):
            values[as_python(match[1])] = mix[match[2]] == match[3]
        if match := re.fullmatch(r"\$(.*?)\$ is 1 if (.*) has the word (.*), and otherwise 0\.", paragraph):
            values[as_python(match[1])] = match[3] in mix[match[2]].lower().split()
        if match := re.match(r"\\textbf\{Rule \d+\.\} (?:If (.*)|Otherwise):", paragraph):
            test = re.sub(r"\$ is (missing|given)", lambda m: f" is {'not' * (m[1] == 'given')} None", match[1] or "1")
            if ruled or not eval(as_python(test.replace("$", "")), values):
                continue
            ruled = True
        for block in re.findall(r"\\begin\{align\*\}\n(.*?)\n\\end", paragraph, re.DOTALL):
            for statement in re.split(r"\\\\\n(?!&)", block):
                name, formula = map(as_python, statement.split("&="))
                if name.startswith("mu("):
                    formula, name = f"lambda {name[3:-1]}: {formula}", "mu"
                if "sum_r" in formula:
                    rules = [key[1:] for key in values if key.startswith("w_")]
                    formula = f"({'+'.join(f'w{r}*f{r}' for r in rules)})/({'+'.join(f'w{r}' for r in rules)})"
                values[name] = eval(formula, values)
    return values["y"]


@pytest.mark.parametrize("name", EQUATIONS)
def test_latex_evaluates_to_the_prediction(name):
    model, mixes = case(name)
    document, predictor = export(model, ".tex").decode(), model.fits[0].predictor
    coded = encode(read(mixes), model.inputs)
    categorical = [variable.categories is not None for variable in model.inputs]
    complete = coded[~np.isnan(coded).any(axis=1) & (coded[:, categorical] >= 0).all(axis=1)]
    assert len(complete) >= 3
    for row, expected in zip(complete.tolist(), predictor.predict(complete), strict=True):
        mix = {
            escaped(variable.name): value if variable.categories is None else escaped(variable.categories[int(value)])
            for variable, value in zip(model.inputs, row, strict=True)
        }
        assert predictor.possible(evaluate_latex(document, mix)) == pytest.approx(expected, rel=1e-9)


def test_text_evaluates_to_the_prediction_and_its_interval():
    model, mixes = case("engineered rules")
    text, mix = export(model, ".txt").decode(), mixes.dropna().iloc[[0]]
    program = text[text.index("\n\n", text.index("Tested:")) :].split("\n\n")[1].replace("Strength (MPa) =", "y =")
    program = re.sub(r"(?<!in )\[(.*?)\]", lambda match: f"column[{match[1]!r}]", program)
    values = FUNCTIONS | {"column": mix.iloc[0].to_dict()} | mix.iloc[0].to_dict()
    exec(program, values)
    y = values["y"]
    half = re.search(r"p is p ± (.*)\.", text)[1].replace("×", "*").replace("^", "**")
    assert [y, y + eval(half, {"p": y})] == pytest.approx(model.predict(mix).iloc[0, [0, 2]].tolist(), rel=1e-9)


def test_an_expression_is_written_as_a_person_would():
    a, b = Term.input(0), Term.input(1)
    assert (b + -2.5 * a / b - -3 / a).expression().text("ab") == "b - 2.5 * a / b + 3.0 / a"
    for term, text in ((-2 + a, "a - 2.0"), (a - -2, "a + 2.0"), (a * a * b, "a ** 2 * b")):
        assert term.expression().text("ab") == text
    assert expression_lines((-2 * (a * a)).expression(), "ab", "y") == [r"y &= -2 \cdot a^{2}"]


def test_any_expression_is_printed_with_its_value():
    rng, mix = np.random.default_rng(0), {"a": -1.37, "b": 2.11}
    for _ in range(200):
        terms = [Term.input(0), Term.input(1), Term.of(-0.7), Term.of(1.9)]
        for op in rng.choice(["add", "sub", "mul", "mul", "div"], 6):
            terms.append(terms[rng.integers(len(terms))].apply(str(op), terms[rng.integers(len(terms))]))
        form, values = terms[-1].expression(), dict(mix)
        if np.isfinite(expected := form.predict(np.array([list(mix.values())]))[0]):
            with contextlib.suppress(ZeroDivisionError):
                exec("\n".join(map(as_python, expression_lines(form, "ab", "y"))), values)
                assert [eval(form.text("ab"), dict(mix)), values["y"]] == pytest.approx([expected] * 2, abs=1e-9)


def test_rules_in_logs_name_their_categories_and_give_each_symbol_and_blank_one_meaning():
    rng = np.random.default_rng(0)
    mixes = pd.DataFrame(
        {"RAP (%)": rng.choice([0, 10, 20, 40], 40), "u": rng.uniform(0, 9, 40), "Kind": ["A", "B"] * 20}
    )
    logs = mixes["u"] + 0.1 * mixes["RAP (%)"] + 2 * (mixes["Kind"] == "B") + rng.normal(0, 0.05, 40)
    model = pavelab.fit(mixes.assign(Life=np.exp(logs)), "Life", inputs=list(mixes), model="m5p")
    text, latex = (export(model, suffix).decode() for suffix in (".txt", ".tex"))
    assert "Life = exp(u1), where" in text and "Kind == 'B'" in text and "[RAP (%)] = 0.0" in text
    assert r"y &= \exp\left(u\right)" in latex and "$x_{1}$ as $0$" in latex and "pooled over 10 folds" in text


def test_users_text_is_escaped():
    assert escaped(r"50% & $x_1^2 #{~} \input [σ]") == (
        r"50\% \& \$x\_1\textasciicircum{}2 \#\{\textasciitilde{}\} \textbackslash{}input {[}$\sigma${]}"
    )
    document = export(case("odd text")[0], ".tex").decode()
    assert escaped(ODD_NAME) in document and "\\x" not in document and not re.search(r"(?<!\\)[%#]", document)


@pytest.mark.parametrize("name", NOT_EQUATIONS)
@pytest.mark.parametrize("suffix", [".tex", ".txt"])
def test_what_is_no_equation_is_refused(name, suffix):
    with pytest.raises(NeedsStandIn, match="`stand_in=True`"):
        export(case(name)[0], suffix)
