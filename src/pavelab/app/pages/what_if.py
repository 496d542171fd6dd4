"""Sliders for the inputs, answered with the prediction, its interval and the limits' verdict."""

import math
from collections.abc import Awaitable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from nicegui import events, run, ui

from pavelab.app import widgets
from pavelab.app.gauge import Gauge, Scale
from pavelab.app.results import Command, blocks_html, report_view, shown_model
from pavelab.app.specification import limit_fields, requirements, spec_option
from pavelab.app.workspace import MODEL_FILE, Work
from pavelab.design import Judge, make_brief
from pavelab.design.proposal import LIKELY
from pavelab.errors import PavelabError
from pavelab.fitting.model import OUTSIDE, Model
from pavelab.fitting.variables import Variable, decode, encode
from pavelab.numbers import readable, with_unit
from pavelab.reports.commands import repeated
from pavelab.reports.design import limits_grid, percent
from pavelab.reports.document import Block, Bullets, Tone, Verdict
from pavelab.reports.predictions import cautions
from pavelab.tables import read

_SAFE = 0.9  # the probability that `pavelab design` asks of a mix


async def show(work: Work) -> None:
    await _WhatIf(work, *await shown_model(work)).refresh()


def _typical_mix(model: Model) -> dict[str, Any]:
    """The tested mix nearest the middle of the data: a mix of medians may be one that nobody would make."""
    rows = model.data.X[model.data.measured_rows(0)]
    distances = np.linalg.norm(model.fits[0].domain.points(rows), axis=1)
    row = rows[np.lexsort([distances, np.isnan(rows).sum(axis=1)])[:1]]
    rounded = np.array([[float(readable(value) or "nan") for value in row[0]]])
    mix = decode(rounded if model.fits[0].domain.contains(rounded)[0] else row, model.inputs).to_dict("records")[0]
    return {name: None if pd.isna(value) else value for name, value in mix.items()}


def _data_verdicts(model: Model, frame: pd.DataFrame, level: float) -> list[Verdict]:
    found, outside = cautions(model, frame, level), frame[OUTSIDE].iloc[0]
    if not outside:
        return [Verdict("This mix is inside the data."), *found]
    return [replace(found[-1], detail=f"{outside[0].upper()}{outside[1:]}."), *found[:-1]]


def _limit_blocks(judge: Judge, coded: np.ndarray) -> list[Block]:
    brief, assessment = judge.brief, judge.assess(coded)
    blocks: list[Block] = [limits_grid(brief, assessment)] if assessment.checks else []
    if brief.fixed and brief.specification:
        blocks.append(Bullets([f"The limits are judged at the specification's age, {brief.specification.age:g} days."]))
    blocks += [Bullets(brief.remarks)] if brief.remarks else []
    if assessment.probability is None:
        return [Verdict("Not tested: the model predicts nothing that these limits bound.", "warning"), *blocks]
    limits = "the limits that the model can judge" if brief.untested else "every limit"
    trusted = assessment.inside and all(brief.model.fits[target].new_mix.beats_mean for target in brief.targets)
    safe = trusted and assessment.probability >= _SAFE
    tone: Tone = "good" if safe else "warning" if assessment.probability >= LIKELY else "bad"
    detail = "Predicted only: confirm it in the lab." + " Outside the data, this may not hold." * (
        not assessment.inside
    )
    return [Verdict(f"{percent(assessment.probability)} probability of meeting {limits}.", tone, detail), *blocks]


@dataclass
class _Answer:
    row: pd.Series | None = None
    verdicts: str = ""
    limits: str = ""
    error: str | None = None


class _WhatIf:
    def __init__(self, work: Work, folder: Path, model: Model) -> None:
        self._work, self._folder, self._model = work, folder, model
        self._mix = {name: work.state.what_if.get(name, value) for name, value in _typical_mix(model).items()}
        self._judged_by: tuple[Any, Judge | None] = (None, None)
        self.refresh = widgets.latest_only(self._refresh)
        with ui.element().classes("split roomy"):
            with widgets.card("The mix", "The dark part of each slider is the range that was tested."):
                self._mix_fields()
                widgets.level_field(work.state.level, self._set_level)
                ui.button("Back to a tested mix", on_click=self._reset).props("flat dense no-caps")
            with ui.element().classes("stack"):
                with ui.element().classes("stack follows"):
                    with ui.element().classes("gauges"):
                        self._gauges = [Gauge(t, y) for t, y in zip(model.targets, model.data.Y.T, strict=True)]
                    self._verdicts = report_view()
                with widgets.card("Against the limits"):
                    limit_fields(work, model, self.refresh)
                    self._problems = widgets.Problems()
                    self._limits = report_view()
                self._command = Command()
        self._kept = dict(self._mix)
        ui.timer(0.5, self._keep)
        ui.context.client.on_disconnect(self._keep)

    def _mix_fields(self) -> None:
        for variable, values in zip(self._model.inputs, self._model.data.X.T, strict=True):
            if variable.categories:
                self._choice(variable, "Not known")
            else:
                self._slider(variable, Scale.of(values))
        if (source := self._model.data.source) and source.name not in self._mix:
            self._mix[source.name] = self._work.state.what_if.get(source.name)
            self._choice(source, "A new source")

    def _choice(self, variable: Variable, blank: str) -> None:
        name, offers = variable.name, {"": blank} | {category: category for category in variable.categories or ()}
        field = widgets.select(name, offers, self._mix[name] or "", lambda choice: self._set(name, choice or None))
        self._mix[name] = field.value or None

    def _slider(self, variable: Variable, scale: Scale) -> None:
        name, decimals = variable.name, -math.floor(math.log10((scale.high - scale.low) / 50))
        scale = scale._replace(start=round(scale.start, decimals), end=round(scale.end, decimals))
        kept = self._mix[name]
        value = self._mix[name] = None if isinstance(kept, str) else kept
        steps = {"min": scale.start, "max": scale.end, "step": 10.0**-decimals}

        def typed(number: float | None) -> Awaitable[None]:
            slider.props["model-value"] = number
            return self._set(name, number)

        def slid(event: events.GenericEventArguments) -> None:
            field.value = round(float(event.args), decimals)

        with ui.element().classes("slider"):
            widgets.text(variable.label, "span")
            field = widgets.labelled(widgets.number(None, value, typed, suffix=variable.unit), name)
            # Not ui.slider, which would cut a typed value to its own ends.
            slider = ui.element("q-slider").on("update:model-value", slid, throttle=0.03)
            slider.props.update({**steps, "model-value": value, "track-size": "6px", "selection-color": "transparent"})
            scale.mark(widgets.labelled(slider, f"{name} slider"))
            widgets.hint(f"Tested {readable(scale.low)} to {with_unit(scale.high, variable.unit)}")

    async def _set(self, name: str, value: Any) -> None:
        self._mix[name] = value
        await self.refresh()

    async def _set_level(self, level: float) -> None:
        self._work.update(level=level)
        await self.refresh()

    async def _keep(self) -> None:
        """Saved twice a second and in a thread, for a slider must not wait for the disk."""
        if self._mix != self._kept:
            self._kept = dict(self._mix)
            await run.io_bound(self._work.update, what_if=self._kept)

    def _reset(self) -> None:
        self._kept = dict(self._mix)
        self._work.update(what_if={})
        ui.navigate.reload()

    def _judge(self, mix: dict[str, Any]) -> Judge | None:
        """Made again only when the limits or the source change."""
        source = self._model.data.source
        settings = {source.name: mix[source.name]} if source and mix.get(source.name) else {}
        asked = (self._work.state.limits, settings)
        if self._judged_by[0] != asked:
            spec, require = spec_option(self._work), requirements(self._work, self._model)
            brief = make_brief(self._model, spec, require, settings=settings, nmas=asked[0].nmas)
            self._judged_by = (asked, Judge(brief) if spec or require else None)
        return self._judged_by[1]

    def _answer(self, mix: dict[str, Any], level: float) -> _Answer:
        answer = _Answer()
        try:
            table = read(pd.DataFrame([mix]))
            frame = self._model.predict(table, level)
            answer.row = frame.iloc[0]
            answer.verdicts = blocks_html(*_data_verdicts(self._model, table.frame.join(frame), level))
            if (judge := self._judge(mix)) and frame.iloc[:, 0].notna().all():  # no prediction, no probability
                answer.limits = blocks_html(*_limit_blocks(judge, encode(table, self._model.inputs)))
        except PavelabError as error:
            answer.error = str(error)
        return answer

    async def _refresh(self) -> None:
        inputs, level = {variable.name for variable in self._model.inputs}, self._work.state.level
        mix = {name: value for name, value in self._mix.items() if name in inputs or value is not None}
        answer = await run.io_bound(self._answer, mix, level)
        for gauge in self._gauges:
            gauge.show(answer.row, level)
        self._verdicts.content, self._limits.content = answer.verdicts, answer.limits
        self._problems.show(answer.error)
        settings = repeated("--set", [f"{name}={'' if value is None else value}" for name, value in mix.items()])
        self._command.set("predict", self._folder / MODEL_FILE, *settings, "--level", level)
