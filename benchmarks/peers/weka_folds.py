"""Cross-validate Weka's M5P and M5Rules, in their own environment: `weka_folds.py TASK.csv...` prints one JSON object.

The time is that of the fits alone, in a virtual machine that has started and has made the same fits once already.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
from weka.classifiers import Classifier
from weka.core import jvm
from weka.core.dataset import create_instances_from_matrices

LEARNERS = {"m5p": "weka.classifiers.trees.M5P", "m5rules": "weka.classifiers.rules.M5Rules"}


def instances(rows: np.ndarray) -> object:
    dataset = create_instances_from_matrices(rows[:, :-3], rows[:, -1])
    dataset.class_is_last()
    return dataset


def cross_validate(rows: np.ndarray, class_name: str) -> dict[str, float]:
    errors, seconds = [], []
    for fold in np.unique(rows[:, -2]):
        held_out = rows[:, -2] == fold
        training, peer = instances(rows[~held_out]), Classifier(class_name)
        start = time.perf_counter()
        peer.build_classifier(training)
        seconds.append(time.perf_counter() - start)
        errors += list([peer.classify_instance(row) for row in instances(rows[held_out])] - rows[held_out, -1])
    return {"rmse": float(np.sqrt(np.mean(np.square(errors)))), "seconds": float(np.median(seconds))}


jvm.start(logging_level="ERROR")
tasks = {Path(path).stem: np.genfromtxt(path, delimiter=",", skip_header=1) for path in sys.argv[1:]}
for _ in range(2):
    results = {
        name: {task: cross_validate(rows, peer) for task, rows in tasks.items()} for name, peer in LEARNERS.items()
    }
jvm.stop()
print(json.dumps(results))
