"""The report of a mix design."""

import itertools
import math
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pavelab.design import PROBABILITY, Assessment, Brief, Design, Judge, trial_sheet
from pavelab.design.proposal import LIKELY, SAFE, WIDENING
from pavelab.fitting.model import OUTSIDE
from pavelab.fitting.relations import short_names
from pavelab.lab.specification import Check
from pavelab.numbers import readable, with_unit
from pavelab.quantities import QUANTITIES
from pavelab.reports.document import (
    Block,
    Bullets,
    Chart,
    Document,
    Grid,
    Heading,
    Paragraph,
    Tone,
    Verdict,
    cell_text,
)
from pavelab.reports.figures.design import chances_figure, pareto_figure
from pavelab.reports.workbook import workbook

_NAMES = {quantity.key: quantity.name for quantity in QUANTITIES}
_MOST_SIDE_BY_SIDE = 6


def percent(probability: float) -> str:
    """Rounded down, so that a probability is never overstated."""
    return f"{math.floor(100 * probability + 1e-9)} %"


def design_summary(design: Design) -> dict[str, Any]:
    """What `pavelab design --json` prints."""

    def records(frame: pd.DataFrame | None) -> list[dict] | None:
        if frame is None:
            return None
        return (frame.assign(candidate=frame.index + 1) if design.candidates else frame).to_dict("records")

    best, obstacle = design.best, design.obstacle
    return {
        "verdicts": [verdict.text for verdict in design_verdicts(design)],
        "verdict": best.verdict.value,
        "probability": best.probability,
        "proposals": records(design.proposals) if design.brief.readings else [],
        "checks": [c.summary() | {"probability": p} for c, p in zip(best.checks, best.chances, strict=True)],
        "not_tested": [check.subject for check in design.brief.untested],
        "obstacle": obstacle and {"limit": str(obstacle.requirement), "nearest": obstacle.value},
        "front": records(design.front),
        "trials": records(design.trials),
        "relations": design.relations,
        "remarks": design.brief.remarks,
    }


def design_verdicts(design: Design) -> list[Verdict]:
    brief, model = design.brief, design.brief.model
    verdicts = [_headline(design)] if brief.readings else []
    if brief.untested:
        names = ", ".join(_subject(check) for check in brief.untested)
        detail = "The probability leaves them out, and the mix does not pass until they are measured."
        verdicts.append(Verdict(f"Not tested: {names}.", "warning", detail))
    for position in brief.targets:
        fit, name = model.fits[position], short_names(model.targets)[position]
        if not fit.new_mix.beats_mean:
            detail = "Its ranking of mixes is little better than a guess. Test more mixes; --trials chooses them."
            verdicts.append(Verdict(f"The model of {name} does not beat the mean.", "bad", detail))
        elif fit.new_source and not fit.new_source.beats_mean and brief.source is None:
            detail = "For your materials its ranking is little better than a guess. Add a few of your own tests."
            verdicts.append(Verdict(f"The model of {name} does not carry to a new source.", "bad", detail))
    if design.trials is not None:
        count = len(design.trials)
        text = f"{count} trial{'s' * (count != 1)} to make next." if count else "Every mix on offer has been tested."
        verdicts.append(
            Verdict(text, detail="Fill in the trial sheet, add its rows to your data and fit again." * (count > 0))
        )
    return verdicts


def _headline(design: Design) -> Verdict:
    brief, best, obstacle = design.brief, design.best, design.obstacle
    confirm = "Predicted only: confirm it in the lab."
    if not best.inside:
        confirm += f" It is outside the data, where this may not hold: {design.proposals[OUTSIDE].iloc[0]}."
    if obstacle:
        requirement = obstacle.requirement
        value = with_unit(obstacle.value, requirement.reading.unit) or "no value"
        detail = f"The nearest miss has {value}, and a {percent(best.probability or 0)} probability of passing. "
        if obstacle.alone >= LIKELY:
            detail += "Other mixes meet this limit, but not the other limits with it."
        else:
            detail += (
                f"Whatever the other limits, no mix has more than {math.ceil(100 * obstacle.alone) or 1} % for it."
            )
        where = "in the list" if design.candidates else "within the data"
        return Verdict(f"No mix {where} is likely to pass. The limit in the way is {requirement}.", "bad", detail)
    reached = design.tried.goals[design.best_row]
    goals = " and ".join(
        f"{g.reading.name} {with_unit(v, g.reading.unit)}" for g, v in zip(brief.goals, reached, strict=True)
    )
    if best.probability is None or not any(requirement.reading.targets for requirement in brief.requirements):
        text = f"The best mix has {goals}." if goals else "No limit that the model can judge is on a test result."
        return Verdict(text, "neutral" if goals else "warning", confirm)
    limits = "the limits that the model can judge" if brief.untested else "every limit"
    text = f"The best mix has a {percent(best.probability)} probability of meeting {limits}"
    enough = best.probability >= design.chance
    if not enough:
        confirm = f"No mix reaches {percent(design.chance)}, so the likeliest come first. {confirm}"
    tone: Tone = "good" if enough and best.inside else "warning"
    return Verdict(f"{text}, with {goals}." if goals else f"{text}.", tone, confirm)


def _subject(check: Check) -> str:
    return _NAMES.get(check.subject, check.subject)


def limits_grid(brief: Brief, assessment: Assessment, title: str = "Limits") -> Grid:
    """One mix's standing on each limit, with the limit's source."""
    readings = [*(requirement.reading for requirement in brief.requirements), *[None] * len(brief.untested)]
    rows = []
    for check, chance, reading in zip(assessment.checks, assessment.chances, readings, strict=True):
        limit = check.limit
        unit = reading.unit if reading else limit and limit.unit
        unchecked = " (not checked against it)" * bool(limit and limit.edition and not limit.checked)
        rows.append(
            {
                "Property": reading.name if reading else _subject(check),
                "Limit": limit
                and limit.bounds_text + (f" (in {unit})" if unit and unit[0].isdigit() else f" {unit or ''}"),
                "Predicted": check.value,
                "Probability": None if chance is None else percent(chance),
                "Verdict": check.verdict.value,
                "Source": limit and limit.citation + unchecked,
                "Note": check.note or None,
            }
        )
    frame = pd.DataFrame(rows).astype({"Predicted": float}).dropna(axis=1, how="all")
    note = ""
    if "Source" in frame:
        numbers = {source: number for number, source in enumerate(frame["Source"].dropna().unique(), 1)}
        frame["Source"] = frame["Source"].map(lambda source: f"[{numbers[source]}]", na_action="ignore")
        note = " ".join(f"[{number}] {source or 'Not stated'}." for source, number in numbers.items())
    return Grid(title, frame, note, brief=True)


def assessment_blocks(judge: Judge, coded: np.ndarray) -> list[Block]:
    """One given mix against the limits."""
    brief, assessment = judge.brief, judge.assess(coded)
    blocks: list[Block] = [limits_grid(brief, assessment)] if assessment.checks else []
    if brief.fixed and brief.specification:
        blocks.append(Bullets([f"The limits are judged at the specification's age, {brief.specification.age:g} days."]))
    blocks += [Bullets(brief.remarks)] if brief.remarks else []
    if assessment.probability is None:
        return [Verdict("Not tested: the model predicts nothing that these limits bound.", "warning"), *blocks]
    limits = "the limits that the model can judge" if brief.untested else "every limit"
    trusted = assessment.inside and all(brief.model.fits[target].new_mix.beats_mean for target in brief.targets)
    safe = trusted and assessment.probability >= SAFE
    tone: Tone = "good" if safe else "warning" if assessment.probability >= LIKELY else "bad"
    detail = "Predicted only: confirm it in the lab." + " Outside the data, this may not hold." * (
        not assessment.inside
    )
    return [Verdict(f"{percent(assessment.probability)} probability of meeting {limits}.", tone, detail), *blocks]


def design_document(design: Design, count: int = 5) -> Document:
    """`count` is how many of a list's candidates the page shows side by side."""
    brief, model = design.brief, design.brief.model
    blocks: list[Block] = [*design_verdicts(design)]
    if brief.readings:
        title = "Nearest misses" if design.obstacle else "Proposed mixes"
        shown = design.proposals.head(count) if design.candidates else design.proposals
        blocks += [Heading(title), *_mix_grids(design, title, shown, "Mix")]
        if design.candidates:
            blocks.append(Grid("All candidates", _numbered(design, design.proposals, "Rank"), shown_rows=0))
    if design.best.checks and brief.readings:
        blocks += [Heading("Against the limits"), limits_grid(brief, design.best, "Limits, for the first mix")]
    if len(brief.requirements) > 1:
        names = [*map(str, brief.requirements), "All at once"]
        chances = [*design.tried.chances[design.best_row], design.best.probability or 0]
        caption = "The results err together as they did on mixes that the model had not seen."
        blocks.append(Chart("limits", partial(chances_figure, names, chances, design.chance), caption))
    if design.front is not None and len(design.front):
        caption = "No mix tried beats one on the front in every respect. The workbook lists the front's recipes."
        blocks += [
            Heading("The trade-off"),
            Chart("Pareto front", partial(pareto_figure, design), caption),
            Grid("Pareto front", _numbered(design, design.front, "Point"), shown_rows=0),
        ]
    if design.trials is not None and len(design.trials):
        blocks += [
            Heading("Next trials"),
            Paragraph(
                "Chosen to teach the most: each is untested, unlike the others, and either promising or uncertain. "
                "A trial need not be the likeliest to pass."
            ),
            *_mix_grids(design, "Trials", design.trials, "Trial"),
        ]
    remarks = list(brief.remarks)
    if model.data.source and brief.source is None:
        remarks.append(f'The errors are those of a new source. For a known one, --set "{model.data.source.name}=...".')
    blocks += [Heading("How the mixes were chosen"), *([Bullets(remarks, brief=True)] if remarks else [])]
    if design.candidates:
        blocks.append(Paragraph(f"From {len(design.tried)} mixes listed in {design.candidates.origin}."))
    else:
        rules = " Each also obeys:" if design.relations else ""
        blocks.append(Paragraph(f"From {len(design.tried)} mixes tried, all like the tested ones.{rules}"))
        blocks += [Bullets(design.relations)] if design.relations else []
    title = f"Mix design to {brief.specification.name}" if brief.specification else "Mix design"
    return Document(title, f"From a model of {model.data.origin}: {model.data.mixes} tested mixes", blocks)


def trial_workbook(design: Design) -> bytes:
    """The trial sheet as an xlsx file."""
    return workbook([Grid("Trials", trial_sheet(design))])


def trial_sheet_file(design: Design, folder: Path) -> dict[Path, bytes]:
    """The trial sheet, if any, under a name not yet taken: an earlier sheet may hold the lab's results by now."""
    if design.trials is None or design.trials.empty:
        return {}
    names = (folder / f"trials{f'-{number}' * (number > 1)}.xlsx" for number in itertools.count(1))
    return {next(path for path in names if not path.exists()): trial_workbook(design)}


def _numbered(design: Design, frame: pd.DataFrame, word: str) -> pd.DataFrame:
    places = {word: range(1, len(frame) + 1)}
    if table := design.candidates:
        labels = [
            column.name for column in table.columns if column.quantity and column.quantity.key in ("row_id", "mix_id")
        ]
        places |= {"Candidate": frame.index + 1} | {name: table.categories(name)[frame.index] for name in labels[:1]}
    return pd.concat([pd.DataFrame(places), frame.reset_index(drop=True)], axis=1)


def _mix_grids(design: Design, title: str, frame: pd.DataFrame, word: str) -> list[Block]:
    """For people, a few mixes side by side; for the workbook, all of them, one a row."""
    model, numbered = design.brief.model, _numbered(design, frame, word)
    shown, lines = numbered.head(_MOST_SIDE_BY_SIDE), {}
    variables = [*model.inputs, *model.targets]
    headers = {
        variable.name: f"{name} ({variable.unit})" if variable.unit and name != variable.name else name
        for variable, name in zip(variables, short_names(variables), strict=True)
    }
    bounds = {f"{target.name} {part}" for target in model.targets for part in ("lower", "upper")}
    for place, name in enumerate(shown.columns[1:], 1):
        values, target = shown.iloc[:, place], name.removesuffix(" predicted")
        if name == PROBABILITY:
            if any(requirement.reading.targets for requirement in design.brief.requirements):
                lines["Probability of passing"] = [percent(value) for value in values]
        elif name == WIDENING:
            if values.max() >= 1.05:
                lines["Errors widened for novelty"] = [f"× {value:.1f}" for value in values]
        elif name == OUTSIDE:
            lines["Outside the data"] = ["yes" if text else "no" for text in values]
        elif f"{target} lower" in bounds:
            lines[f"{headers[target]}, predicted"] = [readable(value) for value in values]
            ends = list(zip(shown[f"{target} lower"], shown[f"{target} upper"], strict=True))
            if not math.isnan(ends[0][0]):
                lines[f"{headers[target]}, 90 % interval"] = [f"{readable(a, 3)} to {readable(b, 3)}" for a, b in ends]
        elif name not in bounds:
            lines[headers.get(name, name)] = [cell_text(value) for value in values]
    columns = [f"{word} {number}" for number in range(1, len(shown) + 1)]
    side_by_side = pd.DataFrame.from_dict(lines, orient="index", columns=columns).rename_axis(" ").reset_index()
    note = f"The first {len(shown)} of {len(frame)}. The workbook has them all." if len(frame) > len(shown) else ""
    return [Grid(title, numbered, shown_rows=0), Grid(f"{title}, side by side", side_by_side, note, brief=True)]
