"""AutoGluon's default fit on one core, on a task's first fold. Prints its seconds and its RMSE."""

import sys
import tempfile
import time

import pandas as pd
from autogluon.tabular import TabularPredictor

task = pd.read_csv(sys.argv[1])
target, held_out = task.columns[-1], task["fold"] == 0
task = task.drop(columns=["group", "fold"])
with tempfile.TemporaryDirectory() as folder:
    predictor = TabularPredictor(target, problem_type="regression", path=folder, verbosity=0)
    start = time.perf_counter()
    predictor.fit(task[~held_out], time_limit=60, num_cpus=1, excluded_model_types=["FASTAI"])
    seconds = time.perf_counter() - start
    errors = predictor.predict(task[held_out]) - task[held_out][target]
print(seconds, (errors**2).mean() ** 0.5)
