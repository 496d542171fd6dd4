"""Columns that name a row, a mix or a source, and say nothing of the material."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from pavelab.columns import vocabulary
from pavelab.columns.batches import WEIGHING_ERROR
from pavelab.columns.decision import Decision
from pavelab.columns.layers import LEAST_MIXES
from pavelab.columns.partitions import alike, count, numbered, runs, stand_together
from pavelab.columns.profile import Profile
from pavelab.quantities.words import words

MAX_CATEGORIES = 200
LABEL = Decision("label", "a label, not a property of the mix")
_YEAR = Decision("label", "a year, not a property of the mix")
# "M12-3" and "M12b" are specimens of "M12".
_SPECIMEN_TAG = re.compile(r"(.+?)(?:[ _./-]+([1-9]|[a-fA-F])|(?<=\d)([a-fA-F]))")


def known_label(profile: Profile) -> Decision:
    """The role of a column that is headed as a label. Its values may show it to be a material after all."""
    if _is_year(profile) and profile.words & vocabulary.YEAR:
        return _YEAR
    if profile.key in ("source", "mix_id") and profile.has_few_levels and _names_materials(profile):
        return Decision("recipe", f"its values, such as {profile.texts[0]!r}, are materials")
    if profile.key == "source" and 2 <= profile.distinct <= len(profile.codes) / 2:
        return LABEL if vocabulary.mostly(profile.texts, vocabulary.SPLITS) else Decision("source", "names the source")
    return Decision("date", "a date, not a property of the mix") if profile.key == "date" else LABEL


def _names_materials(profile: Profile) -> bool:
    # "RCA-25" and "Sand 2" are the names of mixes.
    plain = profile.key == "source" or not any(re.search(r"\d", text) for text in profile.texts)
    cited = vocabulary.are_citations(profile.texts)
    return plain and not cited and vocabulary.mostly(profile.texts, vocabulary.MATERIALS)


def unknown_label(profile: Profile, targets: Sequence[Profile]) -> Decision | None:
    """The role of a column of unknown quantity, if it is a year, a code, a citation or a row number."""
    is_only_a_label = bool(profile.words) and profile.words <= vocabulary.LABEL
    if (profile.column.unit not in (None, "year") and not is_only_a_label) or not profile.count:
        return None
    last = [word for word in words(profile.column.label[:200]) if not word[0].isdigit()][-1:]
    if not profile.is_number:
        if 2 <= profile.distinct <= profile.count / 2 and vocabulary.are_citations(profile.texts):
            return Decision("source", "names the source: its values are citations")
        if vocabulary.mostly(profile.texts, vocabulary.SPLITS) and profile.distinct <= 3:
            return LABEL
        describes = vocabulary.names_an_ingredient(profile.column.label) and last != ["id"]
        return LABEL if vocabulary.LABEL.intersection(last) and not describes else None
    if not profile.is_whole:
        return None
    if _is_year(profile):
        return _YEAR
    if _counts(profile):
        return Decision("label", "a row number" if profile.distinct == profile.count else "a serial number")
    if profile.levels.min() >= 10_000 and profile.span < 1.2 and profile.distinct < profile.count:
        return Decision("label", "a code: its values are long numbers that begin alike")
    if targets and all(_numbers_replicates(profile, target) for target in targets):
        return Decision("label", "numbers the replicates: it counts from 1 again and again, to no effect")
    # A "CT index", a "group index" and a "cycle number" are quantities.
    coded = vocabulary.LABEL.difference(["index", "number", "no", "num"]).intersection(last)
    return LABEL if coded and not vocabulary.names_an_ingredient(profile.column.label) else None


def _is_year(profile: Profile) -> bool:
    """A density or a mass of aggregate may be near 2,000 too, but does not keep to so narrow a range."""
    first, last = (1850, 2100) if profile.words & vocabulary.YEAR else (1960, 2040)
    return profile.is_whole and bool(profile.count) and first <= profile.levels.min() <= profile.levels.max() <= last


def _counts(profile: Profile) -> bool:
    """Whether whole numbers mostly follow each other: one for each row in any order, or one for each block in turn."""
    if profile.distinct <= 5 or np.mean(np.diff(np.sort(profile.levels)) == 1) <= 0.7:
        return False
    if profile.distinct == profile.count:
        return True
    # Doses of 0 to 7 % also follow each other.
    in_turn = bool(np.all(np.diff(profile.values[profile.filled]) >= 0))
    return in_turn and (profile.distinct > 12 or profile.levels.min() > 100)


def _numbers_replicates(profile: Profile, target: Profile) -> bool:
    """Whether a column runs 1, 2, 3, 1, 2, 3 and the target takes no notice, as it would of a dose."""
    if profile.distinct > 6 or set(profile.levels) != set(range(1, profile.distinct + 1)) or _restarts(profile) is None:
        return False
    if vocabulary.names_an_ingredient(profile.column.label) or profile.words & vocabulary.CONDITION:
        return False
    steps = pd.Series(np.diff(target.values)).groupby(profile.values[1:]).agg(["mean", "sem"]).iloc[1:]
    return bool((steps["mean"].abs() < 3 * steps["sem"]).all())


def too_many_texts(profile: Profile) -> Decision | None:
    distinct = profile.distinct
    if not profile.is_number and (distinct > MAX_CATEGORIES or distinct > max(0.6 * profile.count, 5)):
        return Decision("label", f"a label: {distinct} different texts in {profile.count} rows")
    return None


def is_a_name(profile: Profile, recipe: Sequence[Profile], is_sure: bool) -> bool:
    """Whether a category of unknown meaning fixes the whole `recipe`, as the name of a mix or a specimen does.

    One that `is_sure` to describe a material is a name only if its values are numbered: "Soil 1", "Soil 2".
    """
    if profile.key or profile.is_number or profile.column.role or not recipe or profile.distinct < LEAST_MIXES:
        return False
    is_numbered = len({re.sub(r"\d+|\b[A-Z]\b", "", text) for text in profile.texts}) == 1
    is_numbered &= not profile.texts[0][0].isdigit()  # but "60/70" is a grade
    fixes = all(column.varies_in(profile.codes, 2 * WEIGHING_ERROR).mean() < 0.1 for column in recipe)
    # A name has a few specimens at most to a recipe. More are materials that the numbers do not describe.
    recipes = count(alike((column.codes[profile.filled] for column in recipe), profile.count))
    return fixes and profile.distinct <= 6 * recipes and (is_numbered or (profile.distinct > 5 and not is_sure))


def blocks_named(
    label: Profile, recipe: Sequence[Profile], possible: Sequence[Profile], sources: np.ndarray
) -> tuple[np.ndarray, bool] | None:
    """The blocks of rows that a label marks, and whether each is one mix rather than a series of them.

    `recipe` is known to be the same throughout a mix; `possible` is all that may be.
    """
    rows = len(label.codes)
    names = np.where(label.filled, label.codes, label.distinct + np.arange(rows))
    restarts = _restarts(label)
    is_tagged = restarts is None and label.distinct == label.count
    blocks = restarts if restarts is not None else _stems(label) if is_tagged else names
    if blocks is None or (label.key == "replicate" and restarts is None):
        return None
    blocks = alike([blocks, sources], rows)
    several = np.bincount(blocks) > 1
    if not several.any() or count(blocks) < 2:
        return None
    mixed = np.any([column.varies_in(blocks, 2 * WEIGHING_ERROR) for column in recipe] or [~several & several], axis=0)
    if mixed[several].mean() > 0.5:
        is_series = not is_tagged and restarts is None and (label.key == "mix_id" or stand_together(blocks))
        return (blocks, False) if is_series else None
    describes = any(column.distinct > 1 and column.share_varying(blocks) < 0.1 for column in possible)
    if label.key != "mix_id" and (count(blocks) < LEAST_MIXES or not (describes or stand_together(blocks))):
        return None
    # "Control" may be the name of a different mix further down.
    return numbered(np.where(mixed[blocks], count(blocks) + runs(blocks), blocks)), True


def what_a_block_shares(label: Profile) -> str:
    """What makes rows one of the blocks of `blocks_named`, in words."""
    if _restarts(label) is not None:
        return f"one run of replicates in {label.name}"
    return f"the same {label.name}" + " but for its last number or letter" * (label.distinct == label.count)


def _restarts(label: Profile) -> np.ndarray | None:
    """The runs of specimen numbers or letters that start again and again: 1, 2, 3, 1, 2..."""
    if label.key == "mix_id" or not label.filled.all() or not 2 <= label.distinct <= 12:
        return None
    starts = ~(np.diff(label.values, prepend=np.inf) > 0)
    is_regular = np.mean(label.values[starts] == label.values.min()) >= 0.8
    return np.cumsum(starts) - 1 if is_regular and LEAST_MIXES <= starts.sum() < 0.8 * len(starts) else None


def _stems(label: Profile) -> np.ndarray | None:
    if label.is_number or not label.filled.all():
        return None
    tagged = [_SPECIMEN_TAG.fullmatch(text) for text in label.levels]
    if not all(tagged):
        return None
    stems = numbered(np.array([found[1] for found in tagged if found], dtype=object))
    firsts = sum((found[2] or found[3]) in "1aA" for found in tagged if found)
    return stems[label.codes] if firsts >= 0.8 * count(stems) else None
