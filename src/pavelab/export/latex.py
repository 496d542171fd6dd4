"""Equations and rules as a LaTeX document, with every digit. Users' text stays out of the mathematics."""

import re
import unicodedata
from collections.abc import Iterator

from pavelab.export import about
from pavelab.export.equations import afterwords, require_equations
from pavelab.export.latex_forms import Symbol, aligned, expression_lines, form_paragraphs
from pavelab.fitting.model import Model
from pavelab.fitting.predictor import Features

#: For a preamble. pdfLaTeX then sets every Latin letter, and prints ? for one of another script where it would stop.
ANY_CHARACTER = r"""\usepackage[T1]{fontenc}
\makeatletter\def\UTFviii@undefined@err{?\@gobble}\makeatother"""

_PREAMBLE = rf"""\documentclass{{article}}
\usepackage[margin=2cm]{{geometry}}
\usepackage{{amsmath,longtable}}
{ANY_CHARACTER}
\allowdisplaybreaks
\setlength{{\parindent}}{{0pt}}
\setlength{{\parskip}}{{1ex}}
\sloppy
\begin{{document}}"""

_SIGNS = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},  # after \\ they would be read as its options
    **{sign: f"${sign}$" for sign in "<>|"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    '"': "''",
    "±": r"$\pm$",
    "×": r"$\times$",
    "÷": r"$\div$",
    "′": "$'$",
    "°": r"$^\circ$",
    "²": "$^2$",
    "³": "$^3$",
    "\N{MICRO SIGN}": r"$\mu$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "−": "$-$",
    **{digit: f"$_{number}$" for number, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")},
}
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"


def escaped(text: str) -> str:
    """Text that prints as it is written."""

    def replace(match: re.Match[str]) -> str:
        sign = match.group()
        if sign in _GREEK:
            letter = unicodedata.name(sign).split()[-1].replace("LAMDA", "LAMBDA")
            return f"$\\{letter.lower() if sign.islower() else letter.title()}$"
        return _SIGNS.get(sign, sign if sign.isprintable() else " ")

    return re.sub(r"[^A-Za-z0-9 ]", replace, text)


def latex_file(model: Model, original: Model | None) -> bytes:
    require_equations(model)
    paragraphs = [_PREAMBLE, rf"\section*{{{escaped(about.headline(model, original))}}}"]
    paragraphs += map(escaped, about.notes(model, original))
    inputs = [f"x_{{{j + 1}}}" for j in range(len(model.inputs))]
    rows = [
        rf"${symbol}$ & {escaped(tested.variable.name)} & {escaped(tested.text)} \\"
        for symbol, tested in zip(inputs, about.tested_inputs(model), strict=True)
    ]
    table = [r"\begin{longtable}{lp{7cm}p{7cm}}", r"Symbol & Input & Tested \\ \hline", *rows, r"\end{longtable}"]
    paragraphs.append("\n".join(table))
    for target, fit in zip(model.targets, model.fits, strict=True):
        features = fit.predictor.features
        symbols = list(_symbols(features, inputs))
        paragraphs.append(rf"\subsection*{{$y$: {escaped(target.name)}}}")
        paragraphs += _definitions(features, symbols, inputs)
        paragraphs += form_paragraphs(fit.predictor.written_form, symbols, "y")
        paragraphs += map(escaped, afterwords(model, target, fit))
    return "\n\n".join([*paragraphs, "\\end{document}\n"]).encode()


def _symbols(features: Features, inputs: list[str]) -> Iterator[Symbol]:
    derived = 0
    for feature in features.columns:
        if feature.kind in ("value", "code"):
            yield Symbol(inputs[feature.input], tuple(map(escaped, feature.levels)))
        else:
            derived += 1
            yield Symbol(f"z_{{{derived}}}")


def _definitions(features: Features, symbols: list[Symbol], inputs: list[str]) -> Iterator[str]:
    for feature, symbol in zip(features.columns, symbols, strict=True):
        if feature.formula is not None:
            lines = expression_lines(feature.formula, inputs, symbol.name)
            yield f"${symbol.name}$ is {escaped(feature.name)}:\n{aligned(lines)}"
        elif feature.kind in ("is", "has", "blank"):
            yield f"${symbol.name}$ is 1 if {escaped(feature.name)}, and otherwise 0."
