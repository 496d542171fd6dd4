"""Learners: scikit-learn estimators that each end in a form. Each is imported when first asked for."""

from typing import Any

from pavelab.models.registry import LEARNERS

_ESTIMATORS = {learner.estimator: learner for learner in LEARNERS.values()}
__all__ = sorted(_ESTIMATORS)


def __getattr__(name: str) -> Any:
    if name not in _ESTIMATORS:
        raise AttributeError(f"module 'pavelab.models' has no attribute {name!r}")
    return _ESTIMATORS[name].load()
