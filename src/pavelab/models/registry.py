"""Every learner, by the name that users type."""

import ast
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from pavelab.errors import PavelabError

if TYPE_CHECKING:
    from pavelab.models.base import FormRegressor

_GIVEN = "sklearn"


class Learner(NamedTuple):
    module: str
    estimator: str
    title: str
    parameters: Mapping[str, Any] = {}

    def load(self) -> "type[FormRegressor]":
        return getattr(import_module(f"pavelab.models.{self.module}"), self.estimator)


LEARNERS = {
    "auto": Learner("auto", "AutoRegressor", "blend of Gaussian processes and trees"),
    "mean": Learner("linear", "PolynomialRegressor", "mean of the results", {"degree": 0}),
    "linear": Learner("linear", "PolynomialRegressor", "linear regression"),
    "quadratic": Learner("linear", "PolynomialRegressor", "quadratic surface", {"degree": 2, "penalty": "ridge"}),
    "ridge": Learner("linear", "PolynomialRegressor", "ridge regression", {"penalty": "ridge"}),
    "lasso": Learner("linear", "PolynomialRegressor", "lasso", {"penalty": "lasso"}),
    "elastic-net": Learner("linear", "PolynomialRegressor", "elastic net", {"penalty": "elastic-net"}),
    "svr": Learner("svr", "SVRRegressor", "support vector regression"),
    "lssvm": Learner("lssvm", "LSSVMRegressor", "least-squares support vector machine"),
    "gp": Learner("gp", "GPRegressor", "Gaussian process"),
    "tree": Learner("trees", "TreeRegressor", "regression tree"),
    "random-forest": Learner("trees", "ForestRegressor", "random forest"),
    "extra-trees": Learner("trees", "ForestRegressor", "extra trees", {"extra": True}),
    "xgboost": Learner("boosting", "BoostingRegressor", "gradient-boosted trees"),
    "ann": Learner("ann", "ANNRegressor", "neural network"),
    "anfis": Learner("anfis", "ANFISRegressor", "neuro-fuzzy system"),
    "anfis-ga": Learner("anfis", "ANFISRegressor", "neuro-fuzzy system, genetic algorithm", {"optimizer": "ga"}),
    "anfis-pso": Learner("anfis", "ANFISRegressor", "neuro-fuzzy system, particle swarm", {"optimizer": "pso"}),
    "mep": Learner("mep", "MEPRegressor", "equation by Multi Expression Programming"),
    "m5p": Learner("m5", "M5PRegressor", "M5 model tree"),
    "m5rules": Learner("m5", "M5RulesRegressor", "M5 rules"),
    "chaid": Learner("chaid", "CHAIDRegressor", "CHAID tree"),
}


class GivenEstimator(str):
    """The name of a user's own scikit-learn regressor, such as "sklearn:Ridge", which carries the regressor along."""

    estimator: Any


def learner_names(models: Iterable[Any]) -> list[str]:
    """Names as they are, and a name for each scikit-learn regressor."""
    names: list[str] = []
    for model in models:
        if not isinstance(model, str):
            if isinstance(model, type) or not all(hasattr(model, each) for each in ("fit", "predict", "get_params")):
                raise PavelabError(f"`model` takes a name or a scikit-learn regressor, such as Ridge(), not {model!r}.")
            name = f"{_GIVEN}:{type(model).__name__}"
            same = sum(other.split(" ")[0] == name for other in names)
            given = GivenEstimator(f"{name} {same + 1}" if same else name)
            given.estimator, model = model, given
        names.append(model)
    return names


def expanded(specs: Iterable[str]) -> list[str]:
    """Each name once, with every learner in the place of "all"."""
    return list(dict.fromkeys(name for spec in specs for name in (LEARNERS if spec == "all" else [spec])))


def learner_title(spec: str) -> str:
    name = split_spec(spec)[0]
    return "your own estimator" if name == _GIVEN else LEARNERS[name].title


def make_learner(spec: str, seed: int = 0, **parameters: Any) -> "FormRegressor":
    """A new estimator from its name, which may carry parameters: `svr:kernel=cubic,C=10` or `ann:hidden=(8,4)`."""
    name, written = split_spec(spec)
    if isinstance(spec, GivenEstimator):
        return import_module("pavelab.models.wrapped").WrappedRegressor(spec.estimator, seed)
    if name == _GIVEN:
        raise PavelabError(f"To fit {spec} again, give the estimator itself to `pavelab.fit` in Python.")
    learner = LEARNERS[name]
    given, known = {**written, **parameters}, _parameter_names(name)
    for parameter in given.keys() - known:
        raise PavelabError(f"Model {name!r} has no parameter {parameter!r}. It has: {', '.join(known)}.")
    seeded = {"random_state": seed} if "random_state" in known else {}
    return learner.load()(**{**learner.parameters, **seeded, **given})


@cache
def _parameter_names(name: str) -> tuple[str, ...]:
    return tuple(LEARNERS[name].load()().get_params())


class _QuotedWords(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.Constant:
        return ast.Constant(node.id)


def split_spec(spec: str) -> tuple[str, dict[str, Any]]:
    """The registered name and the parameters in `name:key=value,key=value`. Words need no quotes.

    >>> split_spec("svr:kernel=[rbf,cubic],C=10")
    ('svr', {'kernel': ['rbf', 'cubic'], 'C': 10})
    """
    name, _, written = spec.partition(":")
    name = name.strip().lower().replace("_", "-")
    if name == _GIVEN:
        return name, {}
    if name not in LEARNERS:
        raise PavelabError(f"There is no model {name!r}. The models are: {', '.join(LEARNERS)}.")
    try:
        return name, dict(_keywords(written))
    except (SyntaxError, ValueError, TypeError) as error:
        raise PavelabError(f"Cannot read the parameters in {spec!r}. Write them as svr:kernel=cubic,C=10.") from error


@lru_cache(maxsize=256)  # every fit reads its name again
def _keywords(written: str) -> dict[str, Any]:
    call = ast.parse(f"f({written})", mode="eval").body
    if not isinstance(call, ast.Call) or call.args or not isinstance(call.func, ast.Name):
        raise SyntaxError
    return {str(pair.arg): ast.literal_eval(_QuotedWords().visit(pair.value)) for pair in call.keywords}
