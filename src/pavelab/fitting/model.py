"""A fitted model: what it predicts with, how wrong it is, and where it holds."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import pandas as pd
from pydantic import InstanceOf, model_validator

from pavelab.columns import read
from pavelab.columns.columns_file import COLUMNS_FILE, columns_text
from pavelab.errors import PavelabError
from pavelab.files import MODEL_FILE, PathLike, write_results
from pavelab.fitting import modelfile
from pavelab.fitting.dataset import Dataset, Target
from pavelab.fitting.outside import departures, outside_remarks
from pavelab.fitting.predictor import FeatureChoice
from pavelab.fitting.settings import with_settings
from pavelab.fitting.target_fit import SCORE_PREFIXES, TargetFit
from pavelab.fitting.variables import Variable, decode, encode, matching_columns
from pavelab.forms.base import Record
from pavelab.forms.blend import Blend
from pavelab.forms.estimator import Estimator
from pavelab.results import Result
from pavelab.tables import Table
from pavelab.validation.intervals import mixes_needed
from pavelab.validation.scores import headline_scores

if TYPE_CHECKING:
    from pavelab.fitting.as_estimator import ModelEstimator

OUTSIDE = "outside data"
_PROBES = 8


class Recipe(Record):
    """The user's choices, enough to repeat the fit. `reading` holds the options that the file was read with."""

    file: str | None = None
    more_files: tuple[str, ...] = ()
    reading: tuple[tuple[str, str], ...] = ()
    targets: tuple[str, ...]
    inputs: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    controls: tuple[str, ...] = ()
    group: str | None = None
    source: str | None = None
    models: tuple[InstanceOf[str], ...]  # a `GivenEstimator` stays one
    features: FeatureChoice | None = None
    prior: bool = True
    seed: int

    @property
    def files(self) -> list[str]:
        """The files that the fit read, which no result may replace."""
        columns = [value for option, value in self.reading if option == "--columns"]
        return [*filter(None, [self.file]), *self.more_files, *columns]


_PYDANTICS = frozenset(dir(Record)) - {"__class__", "__doc__", "__repr__"}


class _OwnMembers(type(Record)):  # type: ignore[misc]
    """`help` lists what `dir` gives, and pydantic's methods would bury the model's own."""

    def __dir__(cls) -> list[str]:
        return [name for name in super().__dir__() if name not in _PYDANTICS]


class Model(Record, Result):
    """A fitted model with its validated error: what `pavelab.fit` and `pavelab.load` return.

    Attributes
    ----------
    recipe : Recipe
        The choices that it was fitted with.
    data : Dataset
        The rows that it was fitted to.
    fits : tuple of TargetFit
        One for each of `targets`.
    """

    _document_from: ClassVar[str] = "pavelab.reports.model:model_document"
    _summary_from: ClassVar[str] = "pavelab.reports.model:model_summary"
    _file_stem: ClassVar[str | None] = None

    recipe: Recipe
    data: Dataset
    fits: tuple[TargetFit, ...]

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        for position, (_, fit) in enumerate(zip(self.targets, self.fits, strict=True)):
            whole = [validation for unit, validation in fit.validations.items() if unit != "later"]
            by_row: list[np.ndarray] = [
                array for t in whole for array in (t.predicted, t.calibration.errors, t.calibration.weights)
            ]
            by_input = [
                fit.domain.low,
                fit.domain.high,
                fit.domain.ever_blank,
                fit.predictor.features.fill[: len(self.inputs)],
            ]
            for arrays, length in ((by_row, len(self.measured(position))), (by_input, len(self.inputs))):
                if any(array.shape != (length,) for array in arrays):
                    raise ValueError("its parts differ in size")
        return self

    @property
    def inputs(self) -> tuple[Variable, ...]:
        return self.data.inputs

    @property
    def targets(self) -> tuple[Target, ...]:
        return self.data.targets

    def measured(self, target: int) -> np.ndarray:
        """The results that a validation's predictions stand beside."""
        return self.data.Y[self.data.measured_rows(target), target]

    @property
    def scores(self) -> pd.DataFrame:
        """For each target, the rmse, mae and r2 on mixes that the model had not seen.

        They are also given for a "new series", a "new source" and "later" results, where those were validated. For a
        target that spans decades, r2 is that of the logarithms, and "error factor" is their RMSE as a factor.
        """
        rows = {
            target.name: {
                f"{SCORE_PREFIXES[unit]}{name}": value
                for unit, validation in fit.validations.items()
                for name, value in headline_scores(self.measured(position), validation.predicted, fit.log_floor).items()
            }
            for position, (target, fit) in enumerate(zip(self.targets, self.fits, strict=True))
        }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("target")

    def predict(
        self,
        new: PathLike | pd.DataFrame | Table | Mapping[str, Any] | None = None,
        level: float = 0.9,
        *,
        settings: Mapping[str, Any] | None = None,
    ) -> pd.DataFrame:
        """Predict new mixes, with intervals.

        Parameters
        ----------
        new : path, DataFrame, Table or mapping, optional
            The mixes, one a row, or one mix by its inputs' names. Columns are matched by meaning, and units converted.
        level : float, default 0.9
            The share of single test results that the interval should hold.
        settings : mapping, optional
            One value for a column in every row.

        Returns
        -------
        DataFrame
            "<target> predicted", "<target> lower" and "<target> upper", in the target's unit, and "outside data".
            Where the mixes are too few for `level`, "<target> interval level" gives the level that the bounds have.
        """
        mixes_needed(level)
        if isinstance(new, Mapping):
            settings = {**new, **(settings or {})}
            new = None
        table = self.table_of(None if new is None else read(new), settings)
        coded, known_source = encode(table, self.inputs), self._known_source(table)
        with_constants = np.column_stack([coded, *self._constants_given(table)])
        answer: dict[str, Any] = {}
        for target, fit in zip(self.targets, self.fits, strict=True):
            predicted = fit.predictor.predict(with_constants)
            predicted[~np.isfinite(predicted) | np.isnan(coded).all(axis=1)] = np.nan
            parts = dict(
                zip(
                    ("predicted", "lower", "upper"),
                    (predicted, *fit.interval(with_constants, predicted, level, known_source)),
                    strict=True,
                )
            )
            answer |= {f"{target.name} {part}": values for part, values in parts.items()}
            if (given := fit.level_given(level)) < level:
                answer[f"{target.name} interval level"] = given
            if target.control and (name := matching_columns(table, [target.control.control], needed=False)[0]):
                control = target.control.values(table, name)
                answer |= {f"{target.control.measured.name} {part}": control * (1 + v) for part, v in parts.items()}
        answer[OUTSIDE] = remarks = outside_remarks(table, coded, self.inputs, [fit.domain for fit in self.fits])
        for row, text in departures(table, self.data):
            remarks[row] = f"{remarks[row]}; {text}" if remarks[row] else text
        return pd.DataFrame(answer, index=new.index if isinstance(new, pd.DataFrame) else None)

    def table_of(self, table: Table | None, settings: Mapping[str, Any] | None) -> Table:
        """The mixes to predict: the table with the settings applied, or one mix made of the settings alone."""
        if table is None and not settings:
            raise PavelabError("Give a file of mixes, or one mix with `settings={'COLUMN': 'VALUE'}` for each input.")
        return with_settings(table, settings or {}, self.settable)

    @property
    def settable(self) -> list[Variable]:
        """What a mix to predict may give: the inputs, what was constant, the control mixes' results and the source."""
        controls = [target.control.control for target in self.targets if target.control]
        constants = [constant.variable for constant in self.data.constants]
        return [*self.inputs, *constants, *controls, *([self.data.source] if self.data.source else [])]

    def _constants_given(self, table: Table) -> list[np.ndarray]:
        """A prior can tell what another age or an untested addition does. Where the table is silent, they are NaN."""
        variables = [constant.variable for constant in self.data.constants]
        return [
            variable.code(table, name) if name and variable.categories is None else np.full(len(table.frame), np.nan)
            for variable, name in zip(variables, matching_columns(table, variables, needed=False), strict=True)
        ]

    def _known_source(self, table: Table) -> Any:
        source = self.data.source
        name = source and matching_columns(table, [source], needed=False)[0]
        return source.code(table, name) >= 0 if source and name else False

    def typical_mix(self) -> dict[str, float | str | None]:
        """The complete tested mix nearest the middle, since a mix of medians may be one that nobody would make."""
        gaps = np.isnan(self.data.X).sum(axis=1) + np.isnan(self.data.Y).sum(axis=1)
        rows = self.data.X[gaps == gaps.min()]
        points = self.fits[0].domain.points(rows)
        middle = rows[[np.argmin(((points - points.mean(axis=0)) ** 2).sum(axis=1))]]
        mix = decode(middle, self.inputs).to_dict("records")[0]
        return {name: None if pd.isna(value) else value for name, value in mix.items()}

    def describe(self, target: str | None = None) -> str:
        """A target's model as text: its equation or rules, where it has them."""
        position = self.data.target_position(target)
        return self.fits[position].predictor.describe(self.targets[position].name)

    def probes(self) -> np.ndarray:
        """Predictions for a few training rows, which a saved model must give again."""
        rows = self.data.X[:: max(1, len(self.data.X) // _PROBES)]
        return np.array([fit.predictor.predict(rows) for fit in self.fits])

    def as_estimator(self, target: str | None = None) -> "ModelEstimator":
        """One target's model as a fitted scikit-learn regressor, for `permutation_importance` and the like.

        Parameters
        ----------
        target : str, optional
            By default the first.

        Returns
        -------
        ModelEstimator
            It takes the inputs in the user's own columns and units, as `data.input_frame()` has them.
            Its `fit` trains the same learner afresh, so cross-validation scores rows that it has not seen.
        """
        from pavelab.fitting.as_estimator import ModelEstimator

        estimator = ModelEstimator(self, self.data.target_position(target))
        estimator.predictor_ = self.fits[estimator.target].predictor
        return estimator

    def require_forms(self) -> None:
        """Refuse a model that rests on a user's estimator with no form of plain data."""
        for fit in self.fits:
            form = fit.predictor.form
            if isinstance(inner := form.parts[0].form if isinstance(form, Blend) else form, Estimator):
                inner.refuse()

    def to_bytes(self) -> bytes:
        self.require_forms()
        return modelfile.pack(self, self.probes())

    def save(self, path: PathLike, *, figures: str | None = None) -> list[Path]:
        """Write the model file, which holds the used columns of the rows that the model was fitted on.

        Parameters
        ----------
        path : str or path
            A file, such as "sma.pavelab". A name with no ending is a folder, which gets the report too.
            An earlier model of that name moves to `earlier/` beside it.
        figures : {"svg", "pdf", "png"}, optional
            In a folder, also save each figure in this format.

        Returns
        -------
        list of Path
            The files written.
        """
        if Path(path).is_dir() or not Path(path).suffix:
            return super().save(path, figures=figures)
        write_results({Path(path): self.to_bytes()}, self._inputs())
        return [Path(path)]

    def _inputs(self) -> list[PathLike | None]:
        return [*self.recipe.files]

    def _other_files(self, folder: Path) -> dict[Path, bytes]:
        path = folder / COLUMNS_FILE
        was_given = any(Path(file).resolve() == path.resolve() for file in self.recipe.files)
        columns = {path: columns_text(self.data.columns).encode()} if self.data.columns and not was_given else {}
        return {folder / MODEL_FILE: self.to_bytes(), **columns}

    def __dir__(self) -> list[str]:
        return [*dir(type(self)), *type(self).model_fields]

    def __repr__(self) -> str:
        learners = ", ".join(f"{t.name}: {fit.learner}" for t, fit in zip(self.targets, self.fits, strict=True))
        return f"<pavelab.Model ({learners}) from {len(self.data.X)} rows of {self.data.mixes} mixes>"

    __str__ = __repr__


# As `metaclass=`, it would hide the fields from type checkers.
Model.__class__ = _OwnMembers  # type: ignore[method-assign]


def load(path: PathLike | Model) -> Model:
    """Open a saved model. Nothing in its file is run as code.

    Parameters
    ----------
    path : str, path or Model
        A .pavelab file, or the folder that a fit was saved in. A model is returned as it is.

    Returns
    -------
    Model
    """
    if isinstance(path, Model):
        return path
    if not isinstance(path, str | os.PathLike):
        raise PavelabError(f"Give a model from `pavelab.fit`, or the path of one, not a {type(path).__name__}.")
    path = Path(path, MODEL_FILE) if Path(path, MODEL_FILE).is_file() else path
    model, probes = modelfile.unpack(Path(path), Model)
    with modelfile.refusing_damage(Path(path)):
        scale = np.nanmax(np.abs(model.data.Y))
        if not np.allclose(model.probes(), probes, rtol=1e-6, atol=1e-6 * scale, equal_nan=True):
            raise ValueError("it no longer gives the predictions that it was saved with")
        # Damage that leaves the probes alone shows now, and not midway through a job.
        model.predict(model.data.frame().head(1))
    return model
