"""Fits xanfis or anfis-toolbox, in the peer's own environment.

    python anfis_fit.py pso|ga|hybrid SPLIT.npz SETTINGS_JSON

Prints the fit's seconds and its predictions as JSON. The peer gets standardised inputs and target.
"""

import json
import sys
import time
from typing import Any

import numpy as np


def make_peer(optimizer: str, settings: dict[str, int]) -> Any:
    if optimizer == "hybrid":
        from anfis_toolbox import ANFISRegressor

        return ANFISRegressor(n_mfs=settings["sets_per_input"], epochs=settings["epochs"], random_state=0)
    from xanfis import BioAnfisRegressor

    return BioAnfisRegressor(
        num_rules=settings["rules"],
        optim={"pso": "OriginalPSO", "ga": "BaseGA"}[optimizer],
        optim_params={"epoch": settings["epochs"], "pop_size": settings["population"]},
        verbose=False,
    )


def main() -> None:
    peer, split = make_peer(sys.argv[1], json.loads(sys.argv[3])), np.load(sys.argv[2])
    X, y = split["X"], split["y"]
    centre, spread = X.mean(axis=0), X.std(axis=0)
    start = time.perf_counter()
    peer.fit((X - centre) / spread, (y - y.mean()) / y.std())
    seconds = time.perf_counter() - start
    predicted = np.ravel(peer.predict((split["new"] - centre) / spread)) * y.std() + y.mean()
    print(json.dumps({"seconds": seconds, "predicted": predicted.tolist()}))


if __name__ == "__main__":
    main()
