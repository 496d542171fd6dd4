"""The default network beside scikit-learn's MLPRegressor (lbfgs, 10 tanh units, standardised data, else its defaults).

Ours is the mean of three networks of that size. Both fit every fold of each task with ten seeds,
or with `--quick` one seed.
"""

import argparse
import time
import warnings

import numpy as np
from concrete_tasks import CONCRETE_TASKS, Task
from measuring import print_table
from sklearn.compose import TransformedTargetRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pavelab.models import ANNRegressor
from pavelab.models.threads import one_blas_thread

SEEDS = 10


def race(task: Task, fold: int, seed: int) -> list[float]:
    """Our processor seconds and the peer's, then each one's sum of squared errors on the fold."""
    test = task.folds == fold
    X, y, groups = task.X[~test], task.y[~test], task.groups[~test]
    network = MLPRegressor(hidden_layer_sizes=(10,), activation="tanh", solver="lbfgs", random_state=seed)
    peer = TransformedTargetRegressor(make_pipeline(StandardScaler(), network), transformer=StandardScaler())
    start = time.process_time()
    ours = ANNRegressor(random_state=seed).fit(X, y, groups)
    between = time.process_time()
    peer.fit(X, y)
    times = [between - start, time.process_time() - between]
    return times + [np.sum((model.predict(task.X[test]) - task.y[test]) ** 2) for model in (ours, peer)]


def compare(name: str, seeds: int) -> list[object]:
    task = Task.read(name)
    totals = np.sum([race(task, fold, seed) for fold in np.unique(task.folds) for seed in range(seeds)], axis=0)
    return [name, *np.sqrt(totals[2:] / seeds / len(task.y)).tolist(), float(totals[0] / totals[1])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one seed")
    seeds = 1 if parser.parse_args().quick else SEEDS
    warnings.simplefilter("ignore", ConvergenceWarning)
    with one_blas_thread():
        rows = [compare(name, seeds) for name in CONCRETE_TASKS]
    print_table(["Task", "RMSE on unseen mixes", "Bar: the peer's", "Share of the peer's time (bar: 0.5)"], rows)


if __name__ == "__main__":
    main()
