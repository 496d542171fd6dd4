"""What the five studies share: their options, their result, and the two ways of validating."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from pavelab.columns import read
from pavelab.explain import Explanation, explain
from pavelab.files import PathLike
from pavelab.fitting.comparison import Comparison, compare
from pavelab.fitting.dataset import Dataset, Target
from pavelab.fitting.fit import fit_dataset
from pavelab.fitting.model import Recipe
from pavelab.fitting.protocol import Fitter
from pavelab.fitting.validating import HeldOut
from pavelab.forms.trees import TreeEnsemble
from pavelab.numbers import with_unit
from pavelab.progress import Progress, part_of
from pavelab.quantities import convert
from pavelab.reports.document import Block, Chart, Heading, Paragraph, Verdict
from pavelab.reports.explanation import explanation_document
from pavelab.results import Result
from pavelab.tables import Table
from pavelab.validation.parallel import Workers
from pavelab.validation.processes import spare_cores
from pavelab.validation.scores import all_scores
from pavelab.validation.splits import Scheme, scheme

Models = Mapping[str, str | Fitter]
SIMULATED = "simulated data"

_LABELS = {"r": "R", "r2": "R²", "r_squared": "R squared", "rmse": "RMSE", "mae": "MAE"}
_EXPLAINED_ROWS, _ROWS_FOR_TREES = 100, 300  # TreeSHAP is quick enough for all the plastic paper's rows
_IN_TARGET_UNIT = ("rmse", "mae")


class Finding(NamedTuple):
    """One figure three ways. NaN is one that the paper does not print, or that has no meaning there."""

    target: str
    model: str
    figure: str
    paper: float
    paper_protocol: float
    sound: float


@dataclass(frozen=True, kw_only=True)
class Study(Result):
    """`protocol` and `sound` say what was run for the last two columns. `frames` holds more results as plain data."""

    _document_from = "pavelab.studies.reproduce:study_document"
    _summary_from = "pavelab.studies.reproduce:study_summary"

    name: str
    origin: str
    data: Literal["published", "simulated", "user"]
    runs: int
    protocol: str
    sound: str
    results: Sequence[Finding]
    blocks: Sequence[Block]
    remarks: Sequence[str] = ()
    frames: Mapping[str, pd.DataFrame] = field(default_factory=dict)

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The report's tables by title, and `frames`."""
        return super().tables | dict(self.frames)

    def _name(self) -> str:
        return f"reproduce-{self.name}"

    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.results, columns=list(Finding._fields))


@dataclass(frozen=True, kw_only=True)
class Setting:
    """The options of `pavelab reproduce`. `reading` holds keyword arguments for `pavelab.read`."""

    file: PathLike | None = None
    sheet: str | None = None
    reading: Mapping[str, Any] = field(default_factory=dict)
    group: str | None = None
    source: str | None = None
    stress_unit: str | None = None
    modulus_unit: str | None = None
    runs: int | None = None
    seed: int = 0
    workers: Workers | None = None
    progress: Progress | None = None

    @property
    def data(self) -> Literal["simulated", "user"]:
        return "simulated" if self.file is None else "user"

    def table(self, otherwise: pd.DataFrame) -> Table:
        """The user's file or, without one, the simulated frame."""
        if self.file is None:
            return replace(read(otherwise), origin=SIMULATED)
        return read(self.file, self.sheet, **self.reading)

    def during(self, start: float, end: float, doing: str) -> "Setting":
        """The same options for a step that takes that part of the time."""
        if self.progress:
            self.progress(start, doing)
        return replace(self, progress=part_of(self.progress, start, end, doing))

    def by_row(self, data: Dataset, models: Models, splits: Scheme) -> Comparison:
        """As all five papers validate: each row on its own, so that specimens of one mix fall on both sides."""
        rows = data.model_copy(update={"groups": np.arange(len(data.X), dtype=np.int32)})
        return compare(rows, models, splits, seed=self.seed, workers=self.workers, progress=self.progress)

    def soundly(self, data: Dataset, models: Models, folds: int = 10) -> Comparison:
        """Every row predicted once, by a model that saw nothing of its source or, with no sources, of its mix."""
        return compare(
            data,
            models,
            scheme("k-fold", folds=folds, repeats=1),
            hold_out="mix" if data.sources is None else "source",
            seed=self.seed,
            workers=self.workers,
            progress=self.progress,
        )

    def on_every_core(self) -> "Setting":
        """For a study of many long steps: the workers start at once, and take the short steps too."""
        workers = self.workers or Workers()
        if workers.jobs or workers.scheduler:
            return self
        return replace(self, workers=replace(workers, helpers=spare_cores()))

    def side_by_side(self, step: Callable[..., Any], arguments: Sequence[tuple]) -> list[Any]:
        """`step` on each tuple of arguments, on the workers."""
        return (self.workers or Workers()).side_by_side([partial(step, *each) for each in arguments], self.progress)

    def explained(self, fits: Sequence[tuple[Dataset, str]], sound: Comparison | None = None) -> list[Explanation]:
        """Each learner fitted on all the rows of its dataset, as `pavelab fit` would, and explained.

        If they were tested `soundly` on the same rows and inputs, give that result, and its fits are not repeated.
        """
        steps = [(data, spec, self.seed, _held_out(sound, spec) if sound else {}) for data, spec in fits]
        return self.side_by_side(_explained, steps)


def _held_out(sound: Comparison, spec: str) -> dict[str, HeldOut]:
    protocol, found = sound.protocol, {}
    model = next(label for label, own in protocol.models.items() if own == spec)
    for position, target in enumerate(sound.data.targets):
        measured = sound.data.measured_rows(position)
        parts = (protocol.parts(position, run) for run in range(protocol.run_counts[position]))
        folds = [(measured.searchsorted(part.training), measured.searchsorted(part.test)) for part in parts]
        undefined = int(sound.values(position, "undefined_rows")[model].sum())
        found[target.name] = HeldOut(spec, sound.hold_out, folds, sound.held_out(position, model)[1], undefined)
    return found


def _explained(data: Dataset, spec: str, seed: int, done: Mapping[str, HeldOut]) -> Explanation:
    recipe = Recipe(targets=tuple(target.name for target in data.targets), models=(spec,), seed=seed)
    model = fit_dataset(data, recipe, done=done)
    is_trees = isinstance(model.fits[0].predictor.form, TreeEnsemble)
    return explain(model, rows=_ROWS_FOR_TREES if is_trees else _EXPLAINED_ROWS, seed=seed)


def held_out_scores(comparison: Comparison, target: int, model: str) -> dict[str, float]:
    rows, predicted = comparison.held_out(target, model)
    return all_scores(comparison.data.Y[rows, target], predicted)


def mean_scores(comparison: Comparison, target: int, model: str, kept: Any = slice(None)) -> dict[str, float]:
    """The means over the runs, or over those that `kept` marks."""
    runs = {score: comparison.values(target, score)[model][kept] for score in ("r", "r2", "rmse", "mae")}
    return {score: float(pd.Series(values).mean()) for score, values in (runs | {"r_squared": runs["r"] ** 2}).items()}


def results_of(
    target: Target,
    model: str,
    paper: Mapping[str, float],
    protocol: Mapping[str, float],
    sound: Mapping[str, float],
    paper_unit: str | None = None,
) -> list[Finding]:
    """A result for each of the paper's scores. The paper's errors are converted to the target's unit."""
    unit = target.unit or paper_unit
    scale = float(convert(1.0, paper_unit, unit))
    return [
        Finding(
            target.label,
            model,
            f"{_LABELS[score]} ({unit})" if score in _IN_TARGET_UNIT and unit else _LABELS[score],
            printed * scale if score in _IN_TARGET_UNIT else printed,
            protocol[score],
            sound[score],
        )
        for score, printed in paper.items()
    ]


def failure_remarks(comparison: Comparison) -> list[str]:
    """Where a model gave no prediction for some rows, which were then scored as if it had said the training mean."""
    remarks = []
    for position, target in enumerate(comparison.data.targets):
        errors, rows, undefined = (
            comparison.values(position, name) for name in ("rmse", "test_rows", "undefined_rows")
        )
        for model, counts in undefined.items():
            if counts.any():
                remarks.append(
                    f"{model} gives no {target.label} for {counts.sum()} of the rows held out, which are scored as the "
                    "training mean."
                )
                if (whole := counts == 0).any():
                    error = np.average(errors[model][whole] ** 2, weights=rows[model][whole]) ** 0.5
                    remarks[-1] += f" In the other folds its RMSE is {with_unit(error, target.unit, 3)}."
    return remarks


def sound_text(comparison: Comparison, mixes: str = "mixes") -> str:
    source = comparison.data.source
    units = f"sources ({source.name})" if source else mixes
    return f"Every row predicted once, with whole {units} held out in {max(comparison.protocol.run_counts)} folds"


def splits_text(runs: int, shares: str) -> str:
    return (
        f"Means over {runs} random {shares} splits of the rows"
        if runs > 1
        else f"One random {shares} split of the rows"
    )


def explanation_blocks(explanation: Explanation) -> list[Block]:
    """Its report as details of a study's: nothing reaches the terminal, and its headings are lesser."""
    details: list[Block] = []
    for block in explanation_document(explanation, interactions=False).blocks:
        if isinstance(block, Verdict):
            details.append(Paragraph(f"{block.text} {block.detail}"))
        elif isinstance(block, Heading):
            details.append(Heading(block.text, 3))
        else:
            details.append(block if isinstance(block, Chart) else replace(block, brief=False))
    return details
