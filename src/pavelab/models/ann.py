"""A feed-forward network, as in the Marshall paper and the modulus paper."""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import Any, NamedTuple, get_args

import numpy as np

from pavelab.errors import PavelabError
from pavelab.forms.network import Activation, DenseNetwork
from pavelab.models.backpropagation import Network, Pass
from pavelab.models.base import FormRegressor
from pavelab.models.folds import folds_by_mix, hold_out_mixes
from pavelab.models.network_training import Evidence, gradient_descent, levenberg_marquardt
from pavelab.models.parameters import require_choice, require_number
from pavelab.models.scaling import Standardised

Hidden = int | Sequence[int]

EPOCHS = {"lm": 100, "gd": 1000}
#: Early stopping waits this many epochs for a new least error on the held-out mixes.
PATIENCE = {"lm": 6, "gd": 200}
SEARCH_FOLDS = 3
#: An input is long-tailed if it is positive, spans this factor, and is skewed by this much.
LONG_TAIL_SPAN, LONG_TAIL_SKEW = 10, 0.5
#: Where such an input's own units level off, as shares of its largest value.
BENDS = (1 / 12, 1 / 3, 1 / 48)
AUTO_HIDDEN = (10,)
#: A mix's rows are worth between one observation and their number. The networks that `hidden="auto"` averages span
#: that doubt: each multiplies its noise estimate by the rows per mix to one of these powers.
COMMITTEE = (0.0, 0.5, 1.0)
#: Weights times rows: 2 GB of doubles.
LARGEST_JACOBIAN = 250_000_000


class _Trained(NamedTuple):
    form: DenseNetwork
    history: np.ndarray
    held_out_history: np.ndarray


class ANNRegressor(FormRegressor):
    """A network with tanh or logistic hidden layers and a linear output. It scales its own inputs and target.

    Parameters
    ----------
    hidden : int, tuple of int, "auto" or "search"
        Units in each hidden layer. "search" takes the one of `candidates` with the least error on held-out mixes.
        "auto" is the mean of three networks of 10 units, which is one of 30; with any but the default `training` and
        `regularization`, it is 10.
    activation : "tanh" or "logistic"
    training : "lm" or "gd"
        Levenberg-Marquardt, or gradient descent with momentum.
    regularization : "bayesian", "early_stopping" or None
        Bayesian regularisation sets each input's weight decay from the evidence and trains on every row. Early stopping
        keeps the epoch with the least error on held-out mixes; with one mix there are none, and it is Bayesian instead.
    epochs : int or None
        The most epochs; by default 100 for "lm" and 1,000 for "gd".
    held_out_share : float
        The share of mixes that early stopping holds out.
    learning_rate, momentum : float
        For "gd". The rate is the first one: it grows while steps help and halves when one does not.
    candidates : tuple
        What "search" tries, each written as `hidden` is.

    Attributes
    ----------
    hidden_ : tuple of int
    history_, held_out_history_ : ndarray
        RMSE in the target's unit, at the start and after each epoch. The second is empty without early stopping.
    search_ : dict
        Each candidate's RMSE on held-out mixes; empty without a search.

    References
    ----------
    Hagan and Menhaj (1994), "Training feedforward networks with the Marquardt algorithm".
    Foresee and Hagan (1997), "Gauss-Newton approximation to Bayesian learning".

    Examples
    --------
    >>> x = np.linspace(-2, 2, 40)[:, None]
    >>> ANNRegressor(hidden=4).fit(x, x[:, 0] ** 2).predict([[1.0]]).round(2)
    array([1.])
    """

    def __init__(
        self,
        hidden: Hidden | str = "auto",
        activation: Activation = "tanh",
        training: str = "lm",
        regularization: str | None = "bayesian",
        epochs: int | None = None,
        held_out_share: float = 0.15,
        learning_rate: float = 0.01,
        momentum: float = 0.9,
        candidates: Sequence[Hidden] = (2, 4, 6, 10, 15, 20),
        random_state: int | None = 0,
    ) -> None:
        self.hidden = hidden
        self.activation = activation
        self.training = training
        self.regularization = regularization
        self.epochs = epochs
        self.held_out_share = held_out_share
        self.learning_rate = learning_rate
        self.momentum = momentum
        self.candidates = candidates
        self.random_state = random_state

    def unused_parameters(self) -> set[str]:
        used = {
            "candidates": self._hidden_is("search"),
            "held_out_share": self.regularization == "early_stopping",
            **dict.fromkeys(("learning_rate", "momentum"), self.training == "gd"),
        }
        return {name for name, is_used in used.items() if not is_used}

    def _fit_form(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> DenseNetwork:
        self._check_parameters()
        choices = self._architectures()
        rng = np.random.default_rng(self.random_state)
        self.search_ = self._search(choices, X, y, groups, rng) if len(choices) > 1 and groups.any() else {}
        hidden = min(choices, key=lambda hidden: self.search_.get(hidden, 0))
        if is_committee(self.hidden, self.training, self.regularization):
            form, self.history_, self.held_out_history_ = self._train_committee(hidden, X, y, groups, rng)
        else:
            form, self.history_, self.held_out_history_ = self._train(hidden, X, y, groups, rng)
        self.hidden_ = tuple(len(biases) for biases in form.biases[:-1])
        return form

    def _hidden_is(self, word: str) -> bool:
        return isinstance(self.hidden, str) and self.hidden == word

    def _check_parameters(self) -> None:
        require_choice("activation", self.activation, get_args(Activation))
        require_choice("training", self.training, tuple(EPOCHS))
        require_choice("regularization", self.regularization, ("bayesian", "early_stopping", None))
        if self.epochs is not None:
            require_number("epochs", self.epochs, 1, whole=True)
        require_number("held_out_share", self.held_out_share, 0.01, 0.9)
        require_number("learning_rate", self.learning_rate, 1e-9, 1e3)
        require_number("momentum", self.momentum, 0, 0.999)

    def _architectures(self) -> list[tuple[int, ...]]:
        if self._hidden_is("auto"):
            return [AUTO_HIDDEN]
        if not self._hidden_is("search"):
            return [_layers("hidden (such as 10, (8,4), auto or search)", self.hidden)]
        if not isinstance(self.candidates, tuple | list | range) or not self.candidates:
            raise PavelabError(f"candidates lists the sizes to try, such as (5,10,(8,4)), not {self.candidates!r}.")
        return [_layers("candidates", candidate) for candidate in self.candidates]

    def _search(
        self, choices: list[tuple[int, ...]], X: np.ndarray, y: np.ndarray, groups: np.ndarray, rng: np.random.Generator
    ) -> dict[tuple[int, ...], float]:
        folds = folds_by_mix(groups, SEARCH_FOLDS, rng)
        scores, predicted = {}, np.empty_like(y)
        for hidden in choices:
            for train, test in folds:
                predicted[test] = self._train(hidden, X[train], y[train], groups[train], rng).form.predict(X[test])
            scores[hidden] = float(np.sqrt(np.mean((predicted - y) ** 2)))
        return scores

    def _train(
        self, hidden: tuple[int, ...], X: np.ndarray, y: np.ndarray, groups: np.ndarray, rng: np.random.Generator
    ) -> _Trained:
        train, held_out = np.arange(len(y)), np.arange(0)
        if self.regularization == "early_stopping":
            train, held_out = hold_out_mixes(groups, self.held_out_share, rng)
        data = Standardised(X[train], y[train])
        network = self._network(hidden, data, np.float64)
        is_bayesian = self.regularization and not len(held_out)
        evidence = Evidence(network.sources(), _rows_per_mix(groups)) if is_bayesian else None
        # Bent units differ from the start, and so share the work. Without decay nothing would straighten them again.
        start = _bent_start(network, data, rng) if evidence else network.initial_weights(rng)
        history, held_out_history, kept_epoch = [], [], 0
        for epoch, at in enumerate(self._epochs(network, start, evidence)):
            history.append(np.sqrt(at.squared_error / len(train)) * data.y_spread)
            if len(held_out):
                errors = _in_raw_units(network, at.weights, data).predict(X[held_out]) - y[held_out]
                held_out_history.append(np.sqrt(np.mean(errors**2)))
            if not len(held_out) or held_out_history[-1] <= held_out_history[kept_epoch]:
                kept, kept_epoch = at.weights, epoch
            elif epoch - kept_epoch >= PATIENCE[self.training]:
                break
        return _Trained(_in_raw_units(network, kept, data), np.array(history), np.array(held_out_history))

    def _train_committee(
        self, hidden: tuple[int, ...], X: np.ndarray, y: np.ndarray, groups: np.ndarray, rng: np.random.Generator
    ) -> _Trained:
        """Networks from different starts err differently between the mixes, so their mean errs less than each.

        For the same work, more of them trained roughly do better than one trained to the end.
        """
        data = Standardised(X, y)
        network = self._network(hidden, data, np.float32)  # which halves the work
        members, errors = [], []
        for power in COMMITTEE:
            evidence = Evidence(network.sources(), _rows_per_mix(groups) ** power)
            errors.append(list[np.ndarray]())
            for at in self._epochs(network, _bent_start(network, data, rng), evidence, rough=True):
                errors[-1].append(at.errors)
            members.append(_in_raw_units(network, at.weights, data))
        epochs = max(map(len, errors))
        mean_errors = np.mean([own + own[-1:] * (epochs - len(own)) for own in errors], axis=0, dtype=float)
        return _Trained(_mean(members), np.sqrt(np.mean(mean_errors**2, axis=1)) * data.y_spread, np.empty(0))

    def _network(self, hidden: tuple[int, ...], data: Standardised, precision: type) -> Network:
        network = Network(hidden, self.activation, data.X.astype(precision, copy=False), data.y)
        if network.size * len(data.y) > LARGEST_JACOBIAN:
            raise PavelabError(f"{network.size:,} weights on {len(data.y):,} rows need too much memory. Lower hidden.")
        return network

    def _epochs(
        self, network: Network, weights: np.ndarray, evidence: Evidence | None, rough: bool = False
    ) -> Iterator[Pass]:
        if self.training == "lm":
            passes = levenberg_marquardt(network, weights, evidence, rough)
        else:
            passes = gradient_descent(network, weights, evidence, self.learning_rate, self.momentum)
        return islice(passes, 1 + (self.epochs or EPOCHS[self.training]))


def is_committee(hidden: Hidden | str, training: str, regularization: str | None) -> bool:
    return isinstance(hidden, str) and (hidden, training, regularization) == ("auto", "lm", "bayesian")


def _layers(parameter: str, hidden: Any) -> tuple[int, ...]:
    layers = tuple(hidden) if isinstance(hidden, tuple | list) and hidden else (hidden,)
    for units in layers:
        require_number(f"The size of each layer in {parameter}", units, 1, whole=True)
    return tuple(map(int, layers))


def _bent_start(network: Network, data: Standardised, rng: np.random.Generator) -> np.ndarray:
    """Bent units, of which up to half rise with one long-tailed input, such as age, and level off at several scales.

    Their sum is like its logarithm, which small random weights would take many epochs to reach.
    """
    weights = network.initial_weights(rng, bent=True)
    layer, zero = network.layers(weights)[0], -data.centre / data.spread
    least, most = data.X.min(axis=0) - zero, data.X.max(axis=0) - zero
    is_long = (least > 1e-9) & (most >= LONG_TAIL_SPAN * least) & (np.mean(data.X**3, axis=0) > LONG_TAIL_SKEW)
    columns = sorted(np.flatnonzero(is_long), key=lambda column: least[column] / most[column])
    for unit, (bend, column) in zip(layer[: len(layer) // 2], product(BENDS, columns), strict=False):
        unit[column] = (1 if network.activation == "tanh" else 2) / (bend * most[column])
        unit[-1] = -unit[column] * zero[column]
    return weights


def _rows_per_mix(groups: np.ndarray) -> float:
    """Capped where the mixes are so few that, as one observation each, they could teach nothing."""
    return min(len(groups) / len(np.unique(groups)), len(groups) ** 0.5)


def _mean(networks: Sequence[DenseNetwork]) -> DenseNetwork:
    """The mean of networks with one hidden layer: all their units side by side."""
    entering, leaving = zip(*(network.weights for network in networks), strict=True)
    biases, intercepts = zip(*(network.biases for network in networks), strict=True)
    return DenseNetwork(
        activation=networks[0].activation,
        weights=(np.hstack(entering), np.vstack(leaving) / len(networks)),
        biases=(np.concatenate(biases), np.mean(intercepts, axis=0)),
    )


def _in_raw_units(network: Network, weights: np.ndarray, data: Standardised) -> DenseNetwork:
    layers = [(layer[:, :-1], layer[:, -1]) for layer in network.layers(weights)]
    layers[0] = data.on_raw_inputs(*layers[0])
    layers[-1] = data.to_raw_target(*layers[-1])
    return DenseNetwork(
        activation=network.activation,
        weights=tuple(slopes.T for slopes, _ in layers),
        biases=tuple(biases for _, biases in layers),
    )
