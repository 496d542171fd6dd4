"""Reading, fitting and predicting, through the command and through Python, from the usual size to far beyond it.

The large tables are simulated: they measure time and memory, and say nothing of accuracy.
"""

import resource
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import command_seconds, data_folder, print_table, seconds

import pavelab
from pavelab.examples import example_path


def simulated(rows: int, inputs: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    X = rng.uniform(1, 10, (rows, inputs)).round(2)
    y = 30 + X[:, 0] * X[:, 1] / 5 + 4 * np.sin(X[:, 2]) + X[:, 3:8].sum(axis=1) + rng.normal(size=rows)
    return pd.DataFrame(X, columns=[f"x{column}" for column in range(inputs)]).assign(y=y.round(2))


with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch)
    sma, yeh = example_path("sma.csv"), data_folder() / "concrete-yeh.xls"
    concrete = pavelab.read(yeh).frame
    rows: list[list[object]] = []

    def timed(job: str, bar: object, *arguments: object, repeats: int = 3) -> None:
        rows.append([job, command_seconds(*arguments, repeats=repeats), bar])

    timed("`--help`", 0.3, "--help", repeats=9)
    timed("`inspect`, SMA table", "", "inspect", sma)
    timed("`fit`, SMA table, two targets", 8, "fit", sma, "-t", "MS", "-t", "MF", "-o", folder / "sma")
    timed("`fit`, Yeh's 1,030 strengths", 30, "fit", yeh, "-t", concrete.columns[-1], "-o", folder / "yeh")
    pd.read_csv(sma).head(1).to_csv(folder / "one.csv", index=False)
    timed("`predict`, one mix", 1, "predict", folder / "sma/model.pavelab", folder / "one.csv", repeats=9)

    rng = np.random.default_rng(0)
    many = concrete.iloc[rng.integers(len(concrete), size=100_000), :-1]
    many = (many * rng.normal(1, 0.02, many.shape)).round(1).reset_index(drop=True)
    many.to_csv(folder / "many.csv", index=False)
    model_file = folder / "yeh/model.pavelab"
    model = pavelab.load(model_file)
    rows.append(["`Model.predict`, one mix", seconds(lambda: model.predict(many.head(1)), 21), ""])
    rows.append(["`Model.predict`, 100,000 mixes, Yeh's model", seconds(lambda: model.predict(many)), 5])
    timed("`predict`, the same, CSV to CSV", 5, "predict", model_file, folder / "many.csv", "-o", folder / "a.csv")

    for size, bar in ((2_000, ""), (20_000, 180)):
        simulated(size, 30).to_csv(folder / "large.csv", index=False)
        timed(f"`fit`, {size:,} rows × 30 inputs", bar, "fit", folder / "large.csv", "-t", "y", "-o", folder, repeats=1)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20
    print_table(["Job", "Seconds", "Bar"], [*rows, ["most memory of any of these commands", f"{peak:.2f} GB", "2 GB"]])
