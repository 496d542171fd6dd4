"""The network beside scikit-learn's MLPRegressor (lbfgs, 10 tanh units, standardised data, otherwise its defaults).

For each fold, the peer's training error sets the goal, and the network trains for the fewest epochs that reach it.
"""

import warnings

import numpy as np
from concrete_tasks import CONCRETE_TASKS, Task, rmse
from measuring import print_table, seconds
from sklearn.compose import TransformedTargetRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pavelab.models import ANNRegressor
from pavelab.models.threads import one_blas_thread

SEEDS = range(3)


def race(task: Task, fold: int, seed: int, regularization: str | None) -> list[float]:
    """Whether the goal was reached, the two times, then squared held-out errors: at the goal, the peer's."""
    test = task.folds == fold
    X, y, groups = task.X[~test], task.y[~test], task.groups[~test]
    network = MLPRegressor(hidden_layer_sizes=(10,), activation="tanh", solver="lbfgs", random_state=seed)
    peer = TransformedTargetRegressor(make_pipeline(StandardScaler(), network), transformer=StandardScaler())
    theirs = seconds(lambda: peer.fit(X, y), repeats=1)
    learner = ANNRegressor(regularization=regularization, random_state=seed)
    reached = np.flatnonzero(learner.fit(X, y, groups).history_ <= rmse(peer.predict(X), y))
    if len(reached):
        learner.set_params(epochs=int(reached[0]))
    ours = seconds(lambda: learner.fit(X, y, groups), repeats=1)
    errors = [rmse(model.predict(task.X[test]), task.y[test]) ** 2 for model in (learner, peer)]
    return [len(reached) > 0, ours, theirs, *errors]


def compare(name: str, regularization: str | None) -> list[object]:
    task = Task.read(name)
    runs = np.array([race(task, fold, seed, regularization) for fold in np.unique(task.folds) for seed in SEEDS])
    reached, ours, theirs, our_error, their_error = runs.T
    errors = [float(np.sqrt(squared.mean())) for squared in (our_error, their_error)]
    return [
        name,
        regularization or "none",
        f"{reached.sum():.0f} of {len(runs)}",
        float(ours.sum() / theirs.sum()),
        *errors,
    ]


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    with one_blas_thread():
        rows = [compare(name, regularization) for name in CONCRETE_TASKS for regularization in ("bayesian", None)]
    print_table(
        ["Task", "Regularisation", "Goal reached", "Share of peer's time (bar 0.5)", "Held-out RMSE", "Bar: peer's"],
        rows,
    )


if __name__ == "__main__":
    main()
