"""What a manuscript needs beyond a comparison: the same models on other splits, and each fitted to all rows."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib import font_manager

from pavelab.errors import PavelabError
from pavelab.fitting.dataset import Dataset
from pavelab.fitting.fit import fit_dataset
from pavelab.fitting.model import Model, Recipe
from pavelab.fitting.training import train
from pavelab.forms.blend import is_equation
from pavelab.models.registry import split_spec
from pavelab.progress import Progress, part_of
from pavelab.validation.search import with_settings
from pavelab.validation.splits import Scheme

if TYPE_CHECKING:
    from pavelab.fitting.comparison import Comparison

_FINAL_FITS = 0.03  # of the time, for the progress bar


@dataclass(frozen=True)
class Style:
    """A journal's demands on figures: one column's width in mm, and the font and its size in points."""

    column_width: float
    font: str | None
    font_size: float

    def __post_init__(self) -> None:
        installed = sorted(font_manager.get_font_names())
        if self.font and self.font.lower() not in map(str.lower, installed):
            near = ", ".join(get_close_matches(self.font, installed, 4, 0))
            raise PavelabError(f"There is no font {self.font!r} on this computer. `font` could be: {near}.")


@dataclass(frozen=True)
class Manuscript:
    """`others` has the comparison again for each other unit that can be held out: row, mix, series or source.

    `models` has, for each target, the best model and every equation, fitted to all rows of `data` with their commonest
    settings. A unit that parts the rows as the comparison's own does is there as None. `options` are those of
    `validate` that differ from their defaults.
    """

    style: Style
    data: Dataset
    others: "Mapping[str, Comparison | None]"
    models: tuple[Mapping[str, Model], ...]
    options: Mapping[str, Any]


def held_out_units(data: Dataset, scheme: Scheme) -> dict[str, np.ndarray]:
    """Each way of keeping rows together that the table has enough of to split, from the finest."""
    every = {"row": np.arange(len(data.X)), "mix": data.groups, "series": data.series, "source": data.sources}
    found = {}
    for name, units in every.items():
        if units is not None:
            try:
                for target in range(len(data.targets)):
                    scheme.check(units[data.measured_rows(target)], name)
            except PavelabError:
                continue
            found[name] = units
    return found


def with_manuscript(
    run: "Callable[..., Comparison]",
    data: Dataset,
    scored: Dataset,
    scheme: Scheme,
    hold_out: str,
    style: Style,
    options: Mapping[str, Any],
    progress: Progress | None,
) -> "Comparison":
    """The comparison that `run` makes, in full detail and with its `manuscript`.

    `scored` is `data` on the scale that it is scored on. `run` is `compare` with its models and options given.
    """
    units = held_out_units(data, scheme)
    # Each unit lies within the next, so two that are as many are the same, and are run once.
    counts = {name: len(np.unique(groups)) for name, groups in units.items()}
    own = counts.get(hold_out)
    runs = {count: name for name, count in counts.items() if count != own}

    def step(number: int, name: str) -> Progress:
        share = (1 - _FINAL_FITS) / (1 + len(runs))
        return part_of(progress, share * number, share * (number + 1), f"by {name}")

    comparison = run(scored, hold_out=hold_out, detailed=True, progress=step(0, hold_out))
    by_count = {}
    for number, (count, name) in enumerate(runs.items(), 1):
        grouped = scored if name == "source" else scored.model_copy(update={"groups": units[name].astype(np.int32)})
        by_count[count] = run(grouped, hold_out="source" if name == "source" else "mix", progress=step(number, name))
    if progress:
        progress(1 - _FINAL_FITS, "fitting to all rows")
    models = tuple(dict(_final_models(comparison, data, target)) for target in range(len(data.targets)))
    others = {name: by_count.get(count) for name, count in counts.items()}
    return replace(comparison, manuscript=Manuscript(style, data, others, models, options))


def commonest_spec(comparison: "Comparison", target: int, model: str) -> str:
    """The model's name with the settings that its search chose most often."""
    spec, chosen = comparison.protocol.models[model], comparison.values(target, "settings")[model]
    assert isinstance(spec, str)
    written, counts = np.unique(chosen.astype(str), return_counts=True)
    commonest = str(written[counts.argmax()])
    return with_settings(spec, split_spec(f"{split_spec(spec)[0]}:{commonest}")[1]) if commonest else spec


def _final_models(comparison: "Comparison", every: Dataset, target: int) -> Iterator[tuple[str, Model]]:
    protocol, data = comparison.protocol, every.with_target(target)
    choices: dict[str, Any] = {"seed": protocol.seed, "features": protocol.features, "prior": protocol.prior}
    for rank, model in enumerate(comparison.values(target)):
        spec = commonest_spec(comparison, target, model)
        if rank == 0 or is_equation(train(data, 0, data.measured_rows(0), spec, **choices)[0].form):
            yield model, fit_dataset(data, Recipe(targets=(data.targets[0].name,), models=(spec,), **choices))
