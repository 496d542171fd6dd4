"""`pavelab explain` on the default model of Yeh's concrete strengths: its time, and how near its SHAP values are."""

import tempfile
from math import comb
from pathlib import Path

import numpy as np
from measuring import command_seconds, data_folder, print_table

import pavelab
from pavelab.explain import explain

CHECKED_ROWS = 8
BACKGROUND = 300


def by_definition(model: pavelab.Model, row: np.ndarray, background: np.ndarray) -> np.ndarray:
    """Shapley's formula, over every coalition."""
    inputs = len(row)
    members = (np.arange(2**inputs)[:, None] >> np.arange(inputs)) & 1
    worth = np.array([model.fits[0].predictor.predict(np.where(mask, row, background)).mean() for mask in members])
    values = np.empty(inputs)
    for column in range(inputs):
        without = np.flatnonzero(members[:, column] == 0)
        weights = [1 / (inputs * comb(inputs - 1, size)) for size in members[without].sum(axis=1)]
        values[column] = np.dot(weights, worth[without + 2**column] - worth[without])
    return values


def main() -> None:
    table = pavelab.read(data_folder() / "concrete-yeh.xls")
    model = pavelab.fit(table, table.columns[-1].name)
    with tempfile.TemporaryDirectory() as folder:
        model.save(Path(folder) / "model.pavelab")
        elapsed = command_seconds("explain", Path(folder) / "model.pavelab", repeats=1)

    (explained,) = explain(model).targets.values()
    shap, rng = explained.shap, np.random.default_rng(0)
    rows, background = rng.permutation(len(shap.rows))[:CHECKED_ROWS], rng.permutation(model.data.X)[:BACKGROUND]
    reference = np.array([by_definition(model, shap.rows[row], background) for row in rows])
    off = np.sqrt(np.mean((shap.values.to_numpy()[rows] - reference) ** 2))
    gap = np.abs(shap.base + shap.values.sum(axis=1) - shap.predicted).max()
    print_table(
        ["Figure", "Measured", "Bar"],
        [
            ["`pavelab explain`, start-up and report included (s)", elapsed, "≤ 20"],
            [f"Largest gap between a SHAP sum and its prediction, {len(shap.rows)} rows (MPa)", float(gap), "0"],
            [f"RMS distance from Shapley's formula on {BACKGROUND} random background rows (MPa)", float(off), ""],
            [f"RMS size of those values, on the {CHECKED_ROWS} rows checked (MPa)", np.sqrt(np.mean(reference**2)), ""],
        ],
    )


if __name__ == "__main__":
    main()
