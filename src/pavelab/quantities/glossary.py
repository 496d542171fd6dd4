"""Which quantity a header's words name. No match is better than a wrong one."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from pavelab.errors import PavelabError
from pavelab.quantities.catalogue import QUANTITIES
from pavelab.quantities.quantity import Quantity
from pavelab.quantities.units import dimension
from pavelab.quantities.words import words

_BY_KEY = {quantity.key: quantity for quantity in QUANTITIES}

# Words that leave a quantity what it is.
_HARMLESS = frozenset(
    words(
        "content contents amount quantity qty dosage dose proportion percent percentage pct value of the in by at to "
        "with after for wt weight mass mix mixture sample specimen component mean average avg measured actual "
        "experimental exp observed test tested result target control d day days deg de del da do du la en a "
        "contenido teor teneur gehalt priori information"
    )
)
# Words that make a header about something else, however distinctive the rest: "Slump cone type".
_TURNING = frozenset(words("type method ratio class grade age time date temperature rate spec limit required"))
# The other dimensions that a quantity comes in, by the dimension of its usual unit.
_ALSO = {
    "density": {"fraction", "mass", "volume", "dosage"},
    "force": {"mass"},
}
_DOSED = {"fibre", "filler", "lime", "stabiliser", "modifier_dosage"}
# Ratios that are written with no word "ratio", and results named after their conditions, outrank their parts.
_DOMINANT = {"result_spread", "effect", "row_id", "cost", "co2", "date"}


class _Phrase(NamedTuple):
    words: frozenset[str]
    distinctive: bool
    quantity: Quantity


def lookup(key: str) -> Quantity:
    """The quantity with this key, such as "bitumen_content"."""
    if key not in _BY_KEY:
        raise PavelabError(f"The glossary has no quantity {key!r}.")
    return _BY_KEY[key]


def identify(header_words: Sequence[str], unit: str | None) -> Quantity | None:
    """The quantity whose synonym covers most of the words and which can be measured in `unit`."""
    present = frozenset(header_words)
    found = [phrase for word in present for phrase in _phrases().get(word, ()) if phrase.words <= present]
    best, best_rank = None, None
    for phrase in found:
        quantity = phrase.quantity
        if not _takes(quantity, unit):
            continue
        others = {word for word in present - phrase.words if not word[0].isdigit()}
        strangers = others - _HARMLESS - _own_words(quantity.key)
        strangers -= {word for other in found if other.quantity is quantity for word in other.words}
        dominant = phrase.distinctive and quantity.key in _DOMINANT
        if strangers and (not phrase.distinctive or (strangers & _TURNING and not dominant)):
            continue
        usual = dimension(unit) == dimension(quantity.unit)
        informative = len(phrase.words - _HARMLESS)
        rank = (not strangers, dominant, informative, len(phrase.words), usual, -_order()[quantity.key])
        if best_rank is None or rank > best_rank:
            best, best_rank = quantity, rank
    return best


def _takes(quantity: Quantity, unit: str | None) -> bool:
    given, usual = dimension(unit), dimension(quantity.unit)
    if given is None or given == usual:
        return True
    if quantity.stage == "label":
        return False
    if usual is None:
        return quantity.stage == "result" or quantity.family == "footprint" or given in ("fraction", "density")
    if quantity.key in _DOSED:
        return given == "density" or given in _ALSO["density"]
    return given in _ALSO.get(usual, ()) and quantity.key not in ("density", "max_dry_density")


@cache
def _order() -> dict[str, int]:
    """Where two quantities fit equally, asphalt's meaning of "VMA" and "binder" comes first."""
    return {key: 0 if key in ("vma", "bitumen_content") else place for place, key in enumerate(_BY_KEY, 1)}


@cache
def _own_words(key: str) -> frozenset[str]:
    return frozenset(words(_BY_KEY[key].qualifiers))


@cache
def _phrases() -> dict[str, list[_Phrase]]:
    """Every synonym, filed under its first word."""
    filed = defaultdict(list)
    for quantity in QUANTITIES:
        for synonym in (quantity.name.replace("/", " "), *quantity.synonyms.split(",")):
            for choice in product(*(part.split("/") for part in synonym.split())):
                if phrase := words(" ".join(choice)):
                    filed[phrase[0]].append(_Phrase(frozenset(phrase), synonym.endswith("*"), quantity))
    return filed
