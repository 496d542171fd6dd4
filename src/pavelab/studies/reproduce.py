"""`pavelab reproduce`: a paper's study by its name, and the report of it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import Any

from matplotlib.figure import Figure

from pavelab.errors import PavelabError
from pavelab.files import PathLike
from pavelab.reports.document import Block, Bullets, Chart, Code, Document, Facts, Grid, Paragraph, Verdict
from pavelab.reports.plotting import VERMILION
from pavelab.studies.study import Setting, Study

TITLES = {
    "marshall": "Prediction of Marshall Stability and Marshall Flow of Asphalt Pavements Using Supervised Machine "
    "Learning Algorithms",
    "sma": "Development of Hybrid Artificial Intelligence Approaches and a Support Vector Machine Algorithm for "
    "Predicting the Marshall Parameters of Stone Matrix Asphalt",
    "rcc": "Classification-Based Regression Models for Prediction of the Mechanical Properties of Roller-Compacted "
    "Concrete Pavement",
    "modulus": "Predicting resilient modulus of recycled concrete and clay masonry blends for pavement applications "
    "using soft computing techniques",
    "plastic": "Features Importance and Their Impacts on the Properties of Asphalt Mixture Modified with Plastic "
    "Waste: A Machine Learning Modeling Approach",
}

_USELESS_R2 = 0.2
_VERDICTS = {
    "published": Verdict(
        "The paper's study, on the paper's own table.",
        detail="The last column is for a new binder series of the same materials. Even that is hopeful, as some series "
        "nearly repeat others.",
    ),
    "user": Verdict(
        "The paper's study, on your file.",
        detail="The paper's figures come from its own data, so they need not match. Rely on the last column.",
    ),
    "simulated": Verdict(
        "Simulated data: these figures are no evidence of accuracy.",
        "warning",
        "The paper does not print its data, so its study runs on a simulation from its statistics. Give a FILE of "
        "measurements for figures that mean something.",
    ),
}


def reproduce(name: str, file: PathLike | None = None, **options: Any) -> Study:
    """Run a paper's study: its figures, ours under its protocol, and ours under sound validation. Writes no file.

    Parameters
    ----------
    name : {"marshall", "sma", "rcc", "modulus", "plastic"}
        The study.
    file : str or path, optional
        Your own data. Without it, sma runs on the paper's table and the others on simulated data.
    **options
        The fields of `pavelab.studies.study.Setting`, such as `runs` and `seed`.

    Returns
    -------
    Study
        With `tables`, `figures`, `to_dict()` and `save(folder)`.
    """
    if name not in TITLES:
        raise PavelabError(f"There is no study {name!r}. The studies are: {', '.join(TITLES)}.")
    setting = Setting(file=file, **options)
    if name != "modulus" and (setting.stress_unit or setting.modulus_unit):
        raise PavelabError("`stress_unit` and `modulus_unit` are for the modulus study. Use `units`.")
    if file is None and (setting.sheet or any(setting.reading.values())):
        raise PavelabError("The options for reading a file need a FILE. Give one, or leave them out.")
    return import_module(f"pavelab.studies.{name}").run(setting)


def study_summary(study: Study) -> dict[str, Any]:
    """What `pavelab reproduce --json` prints."""
    return {
        "study": study.name,
        "paper": TITLES[study.name],
        "origin": study.origin,
        "simulated": study.data == "simulated",
        "verdicts": [verdict.text for verdict in _verdicts(study)],
        "runs": study.runs,
        "paper_protocol": study.protocol,
        "sound": study.sound,
        "results": [result._asdict() for result in study.results],
        "tables": {name: frame.to_dict("records") for name, frame in study.frames.items()},
        "remarks": list(study.remarks),
    }


def study_document(study: Study, command: str = "") -> Document:
    """The three columns first. On simulated data, every table, figure and finding says so."""
    frame = study.frame()
    frame.columns = ["Target", "Model", "Figure", "Paper", "Ours, paper's protocol", "Ours, sound validation"]
    blocks: list[Block] = [
        Grid("The paper and pavelab", frame, "A blank is a figure that is not printed, or has no meaning.", brief=True),
        Facts("", {"Paper's protocol": study.protocol, "Sound validation": study.sound}, brief=True),
        *([Bullets(study.remarks, brief=True)] if study.remarks else []),
        *study.blocks,
    ]
    if study.data == "simulated":
        blocks = [_marked_simulated(block) for block in blocks]
    if command:
        blocks.append(Code("How to repeat this run", command))
    name = study.name.upper() if len(study.name) == 3 else study.name.replace("marshall", "Marshall")
    title = f"The {name} paper, reproduced" + (" on simulated data" if study.data == "simulated" else "")
    return Document(title, f"“{TITLES[study.name]}”, on {study.origin}", [*_verdicts(study), *blocks])


def _verdicts(study: Study) -> list[Verdict]:
    frame = study.frame()
    best = frame[frame["figure"].str.startswith("R²")].groupby("target", sort=False)["sound"].max()
    if study.data == "simulated" or not (useless := list(best.index[best < _USELESS_R2])):
        return [_VERDICTS[study.data]]
    text = f"Under sound validation these models barely beat the mean, if at all, for {', '.join(useless)}."
    return [_VERDICTS[study.data], Verdict(text, "bad", "Do not rely on their predictions, or on their reasons.")]


def _marked_simulated(block: Block) -> Block:
    if isinstance(block, Chart):
        return Chart(f"simulated {block.name}", partial(_stamped, block.draw), f"Simulated. {block.caption}")
    if isinstance(block, Paragraph):
        return replace(block, text=f"Simulated. {block.text}")
    if isinstance(block, Grid | Facts | Code) and block.title:
        return replace(block, title=f"Simulated: {block.title}")
    return block


def _stamped(draw: Callable[[], Figure]) -> Figure:
    figure = draw()
    figure.suptitle("Simulated data", x=1, horizontalalignment="right", color=VERMILION, fontsize=9)
    return figure
