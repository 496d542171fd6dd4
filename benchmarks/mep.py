"""MEP against libmep's recorded training error, and beside Operon on unseen mixes. It takes about three minutes."""

import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import data_folder, print_table, task_folder
from peer_environments import peer_python

from pavelab.models.folds import hold_out_mixes
from pavelab.models.registry import make_learner

# libmep does not install with pip. These are medians of 7 seeds, recorded with the Marshall paper's settings for
# libmep 2024-06 at -O3 -march=native, on one core of an AMD EPYC.
LIBMEP_MAE, LIBMEP_SECONDS = 7.35, 42.0
# Like the peers, these search on every training row.
TO_LIBMEP_ERROR = "mep:error=mae,held_out_share=0,rounds=20"
THOROUGH = "mep:held_out_share=0,rounds=720"

Fit = tuple[np.ndarray, int, float]  # predictions, equation size, processor seconds


def own_fit(spec: str, seed: int, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None, unseen: np.ndarray) -> Fit:
    start = time.process_time()
    model = make_learner(spec, seed).fit(X, y, groups)
    return model.predict(unseen), len(model.form_.steps), time.process_time() - start


def operon_fit(seed: int, X: np.ndarray, y: np.ndarray, unseen: np.ndarray) -> Fit:
    python = peer_python("operon", "pyoperon==0.6.2", "scikit-learn")
    with tempfile.TemporaryDirectory() as folder:
        arrays = Path(folder) / "arrays.npz"
        np.savez(arrays, X=X, y=y, unseen=unseen)
        command = [python, Path(__file__).parent / "peers" / "operon_fit.py", arrays, str(seed)]
        result = json.loads(subprocess.check_output(command))
    return np.array(result["predicted"]), result["size"], result["seconds"]


def against_libmep() -> None:
    rows = pd.read_csv(data_folder().parent / "speed" / "concrete-239.csv").to_numpy()
    X, y = rows[:, :-1], rows[:, -1]
    make_learner("mep:rounds=1").fit(X, y)  # compiles, or loads what was compiled
    fits = [own_fit(TO_LIBMEP_ERROR, seed, X, y, None, X) for seed in range(5)]
    mae = statistics.median(float(np.abs(predicted - y).mean()) for predicted, _, _ in fits)
    seconds = statistics.median(seconds for _, _, seconds in fits)
    print_table(
        ["239 rows of concrete, median of 5 seeds", "Training MAE, MPa", "Fit, s"],
        [
            [f"`{TO_LIBMEP_ERROR}`", mae, seconds],
            ["Bar: libmep as recorded, in 1/20 of its time", LIBMEP_MAE, LIBMEP_SECONDS / 20],
        ],
    )


def beside_operon() -> None:
    rows = pd.read_csv(task_folder() / "concrete-yeh.csv").to_numpy()
    X, groups, y = rows[:, :-3], rows[:, -3], rows[:, -1]
    results: dict[str, list[tuple[float, int, float]]] = {"`mep`": [], f"`{THOROUGH}`": [], "Operon 0.6.2": []}
    for seed in range(3):
        training, unseen = hold_out_mixes(groups, 0.25, np.random.default_rng(seed))
        peer = operon_fit(seed, X[training], y[training], X[unseen])
        specs = ["mep", f"{THOROUGH},max_size={peer[1]}"]
        fits = [own_fit(spec, seed, X[training], y[training], groups[training], X[unseen]) for spec in specs]
        for result, (predicted, size, seconds) in zip(results.values(), [*fits, peer], strict=True):
            result.append((float(np.sqrt(np.mean((predicted - y[unseen]) ** 2))), size, seconds))
    table = [
        [name, ", ".join(f"{rmse:.2f}" for rmse, _, _ in result), *np.mean(result, axis=0).tolist()]
        for name, result in results.items()
    ]
    *_, rmse, size, seconds = table[-1]
    print_table(
        ["Concrete, a quarter of the mixes unseen", "RMSE of 3 splits, MPa", "Mean", "Equation size", "Fit, s"],
        [*table, ["Bar: at most", "", rmse, size, seconds / 2]],
    )


if __name__ == "__main__":
    against_libmep()
    beside_operon()
