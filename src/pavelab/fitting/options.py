"""What may be asked of `fit` and `validate`. Nothing here imports NumPy, so that `pavelab --help` stays quick."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pavelab.options import Option
from pavelab.reading import ReadingOptions

Seed = Annotated[int, Option("Seed", "Seed of all random choices.", within=(0, 2**31 - 1))]
Inputs = Annotated[
    Sequence[str],
    Option("Inputs", "Use just these inputs. By default, every column that is known before the test.", metavar="COL"),
]
Ignore = Annotated[Sequence[str], Option("Leave out", "Leave this column out.", metavar="COL")]
Group = Annotated[
    str | None,
    Option("Mix", "The column naming each row's mix, or 'none' for a mix a row. By default found.", metavar="COL"),
]


# One option to a line or two, so that each class reads as a table.
# fmt: off
@dataclass(frozen=True, kw_only=True)
class FitOptions(ReadingOptions):
    target: Annotated[Sequence[str], Option("Targets", "A column to predict.", metavar="COL", short="-t")]
    inputs: Inputs = ()
    group: Group = None
    ignore: Ignore = ()
    source: Annotated[str | None, Option(
        "Source", "The column naming the study, project or lab, or 'none'. By default found.", metavar="COL")] = None
    control: Annotated[Sequence[str], Option(
        "Control", "The control mix's result: predict the change from it. One a target.", metavar="COL")] = ()
    model: Annotated[Sequence[str], Option(
        "Models", "A model, such as gp or svr:kernel=cubic, or all.", metavar="NAME")] = ()
    features: Annotated[Literal["engineered", "plain"] | None, Option(
        "Features", "Whether to add log age, water/binder and the like. By default only auto does.")] = None
    prior: Annotated[bool, Option(
        "Prior", "Let auto start from a published law, where the columns suit one.")] = True
    seed: Seed = 0

    def roles(self) -> dict[str, Any]:
        """The options that `prepare` takes."""
        return {name: getattr(self, name) for name in ("target", "inputs", "ignore", "group", "source", "control")}


@dataclass(frozen=True, kw_only=True)
class ValidateOptions(FitOptions):
    scheme: Annotated[Literal["monte-carlo", "holdout", "three-way", "k-fold"], Option(
        "Scheme", "How the mixes are split.")] = "monte-carlo"
    runs: Annotated[int | None, Option("Runs", "Random splits: 1000, or 1 for three-way.")] = None
    test_share: Annotated[float | None, Option(
        "Test share", "The share of the mixes to test on: 0.3, or 0.15 for three-way.", metavar="SHARE")] = None
    validation_share: Annotated[float | None, Option(
        "Validation share", "The share of the mixes to validate on, for three-way: 0.15.", metavar="SHARE")] = None
    folds: Annotated[int | None, Option("Folds", "Folds, for k-fold: 10.", metavar="K")] = None
    repeats: Annotated[int | None, Option("Repeats", "Repeats, for k-fold: 10.")] = None
    hold_out: Annotated[Literal["mix", "source"], Option("Hold out", "What a split keeps whole.")] = "mix"
    search: Annotated[Literal["grid", "random"] | None, Option(
        "Search", "Tune each model inside each training part.")] = None
    trials: Annotated[int, Option("Settings to try", "Settings that a random search tries.", within=(1, math.inf))] = 10
    tolerance: Annotated[float | None, Option(
        "Tolerance", "Report the share of errors within this much either way, in the first target's unit.",
        within=(0, math.inf))] = None
    paper: Annotated[bool, Option(
        "Paper", "Also write paper/: methods, tables, figures and references for a manuscript.")] = False
    column_width: Annotated[float, Option(
        "Column width", "The journal's column, for the paper's figures.", unit="mm", within=(70, 140))] = 90
    font: Annotated[str | None, Option(
        "Font", "The font of the paper's figures. By default Arial or its like.", metavar="NAME")] = None
    font_size: Annotated[float, Option("Font size", "Its size.", unit="pt", within=(5, 12))] = 8

    def conflicts(self) -> Iterator[str]:
        usual = ValidateOptions.column_width, ValidateOptions.font, ValidateOptions.font_size
        if not self.paper and (self.column_width, self.font, self.font_size) != usual:
            yield "`column_width`, `font` and `font_size` are for the figures that `paper` writes. Add it."
# fmt: on
