"""Fit Operon once, in its own environment: `operon_fit.py ARRAYS.npz SEED` prints one JSON object."""

import json
import sys
import time

import numpy as np
from pyoperon.sklearn import SymbolicRegressor

arrays = np.load(sys.argv[1])
peer = SymbolicRegressor(
    allowed_symbols="add,sub,mul,div,sqrt,log,exp,constant,variable",
    max_length=30,
    optimizer_iterations=3,
    random_state=int(sys.argv[2]),
)
start = time.process_time()
peer.fit(arrays["X"], arrays["y"])
seconds = time.process_time() - start
# Operon's own length counts `2.5 * x` as one node. The adjusted length counts all three, as pavelab does.
size = peer.model_.AdjustedLength
print(json.dumps({"seconds": seconds, "size": size, "predicted": peer.predict(arrays["unseen"]).tolist()}))
