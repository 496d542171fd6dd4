"""The IF parts of a Sugeno system in training: fuzzy sets as a vector, the rules' weights, and their derivatives."""

from itertools import product

import numpy as np

from pavelab.forms.sugeno import TRIANGLE_FLOOR, Membership, log_memberships, shares

#: Where a Gaussian of width 1 falls to 1/2, and the width at which each kind of set does so at the same place.
_HALF_HEIGHT = np.sqrt(2 * np.log(2))
_LIKE_A_GAUSSIAN = {"gaussian": 1.0, "bell": _HALF_HEIGHT, "triangular": 2 * _HALF_HEIGHT}
#: No width or shape grows or shrinks by more than e to this power, so none overflows or reaches 0.
_LARGEST_MOVE = 6.0


class Premises:
    """Fuzzy sets on scaled rows, and the rules that use them. In a grid, many rules share a set.

    What is tuned is a vector of *moves* from the starting sets: first each centre's shift, then the log of the factor
    on each width and, unless Gaussian, on each shape. So 0 is the start, and widths stay positive.
    """

    def __init__(
        self, membership: Membership, X: np.ndarray, sets_of_rule: np.ndarray, centres: np.ndarray, widths: np.ndarray
    ) -> None:
        """`sets_of_rule` (rules, inputs) indexes `centres` and `widths`, which are those of Gaussian sets."""
        self.membership, self.sets_of_rule = membership, sets_of_rule
        self.rules = len(sets_of_rule)
        self.centres, self.widths = centres, widths * _LIKE_A_GAUSSIAN[membership]
        self.shapes = {"gaussian": np.ones_like(widths), "bell": np.full_like(widths, 1.5)}.get(membership, self.widths)
        self.size = (2 if membership == "gaussian" else 3) * len(centres)
        self.uses = np.zeros((self.rules, len(centres)))
        np.put_along_axis(self.uses, sets_of_rule, 1, axis=1)
        column_of_set = np.empty(len(centres), dtype=int)
        column_of_set[sets_of_rule] = np.arange(X.shape[1])
        self.values = X.T[column_of_set]
        powers = np.ascontiguousarray(np.vstack([X.T**2, X.T, np.ones(len(X))]))
        self.powers: dict[type, np.ndarray] = {np.float64: powers, np.float32: powers.astype(np.float32)}
        #: The size of the largest array that `weights` makes for one candidate.
        self.cells = len(X) * (self.rules if membership == "gaussian" else max(self.rules, len(centres)))

    @classmethod
    def from_clusters(cls, membership: Membership, X: np.ndarray, centres: np.ndarray, width: float) -> "Premises":
        """A rule for each row of `centres`, with sets of its own."""
        sets = np.arange(centres.size).reshape(centres.shape)
        return cls(membership, X, sets, centres.ravel(), np.full(centres.size, width))

    @classmethod
    def from_grid(cls, membership: Membership, X: np.ndarray, sets_per_input: int) -> "Premises":
        """Evenly spaced sets that cross at 1/2, and a rule for each combination."""
        inputs = X.shape[1]
        sets = np.array(list(product(range(sets_per_input), repeat=inputs)), dtype=int) + sets_per_input * np.arange(
            inputs
        )
        centres = np.linspace(X.min(axis=0), X.max(axis=0), sets_per_input, axis=1)
        widths = np.ptp(X, axis=0) / (sets_per_input - 1) / (2 * _HALF_HEIGHT)
        return cls(membership, X, sets, centres.ravel(), widths.repeat(sets_per_input))

    def sets(self, moves: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Centres, widths and shapes. Here and in `weights`, `moves` may have a leading axis of candidates."""
        count = len(self.centres)
        factors = np.exp(moves[..., count:].clip(-_LARGEST_MOVE, _LARGEST_MOVE))
        shapes = self.shapes if self.membership == "gaussian" else self.shapes * factors[..., count:]
        return self.centres + moves[..., :count], self.widths * factors[..., :count], shapes

    def weights(self, moves: np.ndarray) -> np.ndarray:
        """Each rule's share of each row's prediction, (..., rules, rows)."""
        return shares(self.log_strengths(moves), axis=-2)

    def log_strengths(self, moves: np.ndarray, precision: type = np.float64) -> np.ndarray:
        """The log of the product of each rule's memberships on each row, (..., rules, rows)."""
        centres, widths, shapes = self.sets(moves)
        if self.membership != "gaussian":
            logs = log_memberships(
                self.membership, self.values - centres[..., None], widths[..., None], shapes[..., None]
            )
            return (self.uses @ logs).astype(precision, copy=False)
        # The log of a product of Gaussians is a quadratic, so one matrix product serves all candidates and rules.
        centres, square = centres.take(self.sets_of_rule, -1), (-0.5 / (widths * widths)).take(self.sets_of_rule, -1)
        linear = square * centres
        quadratics = np.concatenate([square, -2 * linear, np.vecdot(linear, centres)[..., None]], axis=-1)
        logs = quadratics.reshape(-1, quadratics.shape[-1]).astype(precision, copy=False) @ self.powers[precision]
        return logs.reshape(*quadratics.shape[:-1], -1)

    def gradient(self, moves: np.ndarray, by_log_strength: np.ndarray) -> np.ndarray:
        """A cost's derivative by each move, from its derivative by each rule's log strength on each row."""
        centres, widths, shapes = (part[:, None] for part in self.sets(moves))
        by_log_membership = self.uses.T @ by_log_strength
        offsets = self.values - centres
        scaled = offsets / widths
        if self.membership == "gaussian":
            partials = [scaled / widths, scaled * scaled]
        elif self.membership == "bell":
            fall = -2 * shapes * np.expm1(log_memberships("bell", offsets, widths, shapes))
            off_centre = np.where(offsets == 0, widths, offsets)  # at the centre, the fall is 0
            partials = [fall / off_centre, fall, -fall * np.log(np.abs(off_centre / widths))]
        else:
            foot = np.where(offsets < 0, -widths, shapes)
            drop = offsets / foot
            inverse = np.where(1 - drop > TRIANGLE_FLOOR, 1 / np.maximum(1 - drop, TRIANGLE_FLOOR), 0)
            partials = [inverse / foot * (offsets != 0), inverse * drop * (offsets < 0), inverse * drop * (offsets > 0)]
        return np.concatenate([np.vecdot(partial, by_log_membership) for partial in partials])
