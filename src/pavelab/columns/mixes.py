"""Which rows are specimens of one mix.

Joining too many rows only makes the reported error cautious. Joining too few makes it a lie. So when in doubt, join.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from pavelab.columns import labels, vocabulary
from pavelab.columns.batches import WEIGHING_ERROR, same_recipe
from pavelab.columns.decision import Decision
from pavelab.columns.layers import MANY_BLOCKS, MOST_REPLICATES, Layer, distinct_rows, factors, layers_of
from pavelab.columns.partitions import alike, count, joined
from pavelab.columns.profile import Profile
from pavelab.columns.roles import WITHIN_A_MIX


@dataclass
class MixStructure:
    """`groups` numbers each row's mix, and `how` says what makes rows one mix. `recipe` describes a mix.

    `decisions` has the roles that the structure showed. `readings` differ between replicates, and `guessed` gives, for
    each column that is only presumed to be a test condition, the mixes that there would be if it were not.
    """

    recipe: list[Profile]
    groups: np.ndarray
    how: str = ""
    named_series: np.ndarray | None = None
    decisions: dict[str, Decision] = field(default_factory=dict)
    readings: list[Profile] = field(default_factory=list)
    guessed: dict[Profile, np.ndarray] = field(default_factory=dict)


class MixFinder:
    """Finds the mixes among columns that are given with their roles so far."""

    def __init__(self, roles: dict[Profile, Decision], sources: np.ndarray) -> None:
        self._roles, self._sources, self._rows = roles, sources, np.arange(len(sources))
        varied = [column for column in roles if count(column.codes) > 1]
        self._conditions = [column for column in varied if roles[column].role == "condition"]
        self._mixes = MixStructure([column for column in varied if roles[column].role == "recipe"], self._rows)
        self._keys: list[np.ndarray] = []
        self._ways: list[str] = []
        self._are_named = False

    def given(self, groups: np.ndarray, name: str | None) -> MixStructure:
        """The user's own mixes, from the column `name` or else one a row. They still show what varies within one."""
        self._free_within(groups, name or "")
        self._mixes.groups = groups
        self._mixes.how = f"Rows with the same {name} are one mix." if name else "Each row is its own mix, as asked."
        return self._mixes

    def find(self) -> MixStructure:
        mixes = self._mixes
        self._find_names()
        self._read_labels()
        while layer := self._next_layer():
            self._peel(layer)
        self._add_states()
        mixes.groups = self._groups()
        causes = ("recipe", "condition", "measured")
        described = [column for column, decision in self._roles.items() if decision.role in causes]
        if count(mixes.groups) == 1:
            mixes.groups = alike((column.codes for column in described), len(self._rows))
            mixes.how = (
                "All rows seem to be one mix, so each test condition stands in for a mix: "
                "the error holds for this material only."
            )
            return mixes
        if mixes.recipe:
            exact = alike((column.codes for column in mixes.recipe), len(self._rows))
            are_twins = count(same_recipe(mixes.recipe, self._rows)) < count(exact)
            way = "the same recipe" + ", to within weighing error" * are_twins
            free = [column.name for column in described if column not in mixes.recipe and column.distinct > 1]
            self._ways.insert(0, way + f" (whatever their {', '.join(free)})" * bool(free))
        mixes.how = f"Rows with {' or '.join(self._ways)} are one mix."
        return mixes

    def _groups(self) -> np.ndarray:
        mixes, rows = self._mixes, len(self._rows)
        recipes = [same_recipe(mixes.recipe, self._rows)] if mixes.recipe else []
        if recipes and mixes.named_series is not None:
            recipes = [alike([*recipes, mixes.named_series], rows)]
        return joined([*recipes, *self._keys], rows)

    def _unsure(self) -> list[Profile]:
        return [column for column in self._mixes.recipe if not self._roles[column].sure]

    def _read_labels(self) -> None:
        for label, decision in self._roles.items():
            if decision.role == "series":
                self._mixes.named_series = label.codes
            told = decision.role == "mix"
            if not told and (decision.role != "label" or not decision.sure):
                continue
            # A mix's own name outweighs a guess from a column's values, but not a known ingredient.
            if label.key == "mix_id" and not label.column.added and any(column.key for column in self._mixes.recipe):
                self._reopen(label)
            sure = [column for column in self._mixes.recipe if self._roles[column].sure]
            found = labels.blocks_named(label, [] if told else sure, self._mixes.recipe, self._sources)
            if found and found[1]:
                self._keys.append(found[0])
                self._ways.append(labels.what_a_block_shares(label))
                self._are_named |= label.key == "mix_id" and not label.column.added
                self._mixes.decisions[label.name] = Decision("mix", "names the mix")
                self._free_within(found[0], label.name)
            elif found and self._mixes.named_series is None and label.key in ("mix_id", "row_id"):
                self._mixes.named_series = found[0]
                self._mixes.decisions[label.name] = Decision("series", "names a series: the recipe changes within it")

    def _reopen(self, name: Profile) -> None:
        for column in self._mixes.recipe:
            is_guess = not (column.key or column.column.role or vocabulary.names_an_ingredient(column.column.label))
            if is_guess and not column.is_at_levels and column.share_varying(name.codes) > 0.5:
                self._roles[column] = replace(self._roles[column], sure=False)

    def _free_within(self, blocks: np.ndarray, name: str) -> None:
        """What changes within the blocks that a label names is no part of the recipe."""
        changing = tuple(c for c in self._unsure() if c.share_varying(blocks) > 0.5 and not _is_weighed_out(c, blocks))
        if changing and np.mean(np.bincount(blocks)[blocks] > 1) >= 0.3:
            rest = tuple(column for column in self._mixes.recipe if column not in changing)
            self._peel(Layer(changing, rest, self._rows, blocks), name)

    def _next_layer(self) -> Layer | None:
        if not self._unsure():
            return None
        rows = distinct_rows(self._groups())
        layers = filter(self._is_within_a_mix, layers_of(self._mixes.recipe, self._unsure(), rows))
        return min(layers, key=_rank, default=None)

    def _is_within_a_mix(self, layer: Layer) -> bool:
        blocks, rest, cycling = len(layer.sizes), len(factors(layer.rest)), len(factors(layer.cycling))
        is_a_list = rest > 1 and layer.rest_goes_together
        readings = [column for column in layer.columns if column not in layer.cycling]
        if large := [column for column in readings if column.share_varying(self._spread(layer), 0.2) >= 0.5]:
            # A sweep's reduced frequency never repeats either, but more columns stay the same.
            are_replicates = layer.block_size <= MOST_REPLICATES
            if not (blocks >= 5 and is_a_list and (are_replicates or rest >= len(large))):
                return False
        if not cycling:
            return blocks >= 5 and (is_a_list or layer.block_size <= MOST_REPLICATES)
        # Three bitumens are three materials, and so are three mixes that the lab named apart.
        if self._are_named or any(column.key for column in layer.cycling):
            return False
        # Several columns that step together are a dose and what it replaces, unless they run as stresses do.
        if cycling > 1 and (layer.starts_at_zero or not layer.looks_like_a_condition):
            return False
        if layer.starts_at_zero and self._conditions and not layer.is_innermost:
            return False
        # Every mix also comes round at each of a few conditions. The side with more to it is the recipe.
        if cycling > rest and layer.levels > blocks:
            return False
        if layer.is_outermost or not all(column.is_number for column in layer.cycling):
            if not (layer.is_innermost or (is_a_list and blocks >= max(MANY_BLOCKS, 2 * layer.levels))):
                return False
        elif not (layer.is_innermost or cycling < rest or layer.levels <= blocks):
            return False
        # A factorial of doses is not peeled down to the levels of its last factor.
        return blocks >= MANY_BLOCKS or is_a_list or layer.looks_like_a_condition or not self._conditions

    def _spread(self, layer: Layer) -> np.ndarray:
        """The layer's blocks for every row. Those that only repeat one of its rows get a block each."""
        blocks = len(layer.sizes) + self._rows
        blocks[layer.rows] = layer.blocks
        return blocks

    def _peel(self, layer: Layer, label: str = "") -> None:
        mixes = self._mixes
        before, blocks = self._groups(), self._spread(layer)
        mixes.recipe = list(layer.rest)
        self._conditions += layer.cycling
        tests = alike([blocks, *(column.codes for column in self._conditions)], len(blocks))
        within = f"within each {label}" if label else "while the recipe stays the same"
        for column in layer.columns:
            shares = np.bincount(column.codes[layer.rows])
            if not column.is_number and shares[shares > 0].min() < 0.3 * shares.max() and column.key is None:
                mixes.decisions[column.name] = Decision("result", f"an observation: it changes irregularly {within}")
            elif column in layer.cycling and column.key is None:
                mixes.decisions[column.name] = Decision("condition", f"the same values come round {within}")
                if not (label or layer.looks_like_a_condition):
                    mixes.guessed[column] = before
            elif column.key in WITHIN_A_MIX:
                role = WITHIN_A_MIX[column.key]
                mixes.decisions[column.name] = Decision(role, f"it changes {within}")  # type: ignore[arg-type]
            elif column.share_varying(tests) > 0.5 and column.share_varying(tests, 20 * WEIGHING_ERROR) < 0.5:
                mixes.decisions[column.name] = Decision("measured", "it differs between replicates")
                is_sure = bool(label) or layer.rest_goes_together
                mixes.readings += [column] * (is_sure and not _is_weighed_out(column, blocks))
            else:
                mixes.decisions[column.name] = Decision("condition", f"it changes {within}")

    def _find_names(self) -> None:
        """A mix's name tells a model nothing of a new mix."""
        mixes = self._mixes
        for column in [column for column in mixes.recipe if not column.is_number]:
            others = [other for other in mixes.recipe if other is not column]
            fixed = [other for other in others if self._roles[other].sure]
            if not fixed:
                fixed = [other for other in others if other.share_varying(column.codes) == 0]
                fixed *= len(fixed) > 1
            if labels.is_a_name(column, fixed, self._roles[column].sure):
                mixes.recipe = others
                self._roles[column] = mixes.decisions[column.name] = labels.LABEL

    def _add_states(self) -> None:
        """Voids and density are part of the recipe where they were set, or are given once for a mix."""
        mixes = self._mixes
        for column in [column for column, decision in self._roles.items() if decision.role == "measured"]:
            if not (mixes.recipe and column.is_number and 1 < column.distinct <= column.count / 2):
                continue
            recipes, levels = same_recipe(mixes.recipe, self._rows), np.sort(column.levels)
            # Replicates differ by less than this in their voids, or in their density.
            scatter = 0.15 if column.column.quantity and column.column.quantity.unit == "%" else 0.03
            are_shared = 2 * column.distinct <= count(alike([recipes, column.codes], len(recipes)))
            are_set = are_shared and np.diff(levels).min() >= scatter * levels[0]
            # With one ingredient to go by, different mixes share their recipe by chance.
            by_chance = len(mixes.recipe) == 1 and column.share_varying(recipes) < 0.4
            mixes.recipe += [column] * bool(are_set or by_chance)


def _is_weighed_out(column: Profile, blocks: np.ndarray) -> bool:
    """Whether it differs widely between the blocks, and within one by no more than batches do."""
    is_wide = column.is_number and np.ptp(column.levels) > 10 * WEIGHING_ERROR * column.size
    return bool(is_wide and column.varies_in(blocks, 2 * WEIGHING_ERROR).mean() < 0.2)


def _rank(layer: Layer) -> tuple[float, ...]:
    """Readings go first. Then what is most like a condition: by its values, its place, and its few levels."""
    is_plain = len(factors(layer.cycling)) == 1 and layer.looks_like_a_condition
    order = (
        bool(layer.cycling),
        not is_plain,
        not layer.is_innermost,
        len(factors(layer.cycling)),
        layer.starts_at_zero,
    )
    return (*order, layer.levels, -layer.coverage)
