"""Header text reduced to the words that it is matched by."""

import re
import unicodedata

_SPELLED = str.maketrans(
    {"σ": " sigma ", "τ": " tau ", "θ": " theta ", "ρ": " rho ", "γ": " gamma ", "δ": " delta ", "η": " eta "}
    | {"ε": " epsilon ", "#": " no ", "'": "", "’": "", "′": "", "ı": "i", "ł": "l", "đ": "d", "ø": "o"}
)
# "FlyAsh" and "MSEffect" part at the capital; "pH", "SiO2" and "kN" do not.
_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|(?<=\b[A-Z][a-z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"\d+(?:[.,]\d+)?|[^\W\d_]+")
_NOT_PLURALS = frozenset({"days", "ggbs", "ggbfs", "mass", "basis", "series"})


def fold(text: str) -> str:
    """`text` with no case, accents or superscripts, and single spaces."""
    if not text.isascii():
        text = "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    return " ".join(text.casefold().split())


def words(text: str) -> list[str]:
    """The words and numbers of a header, in the singular.

    >>> words("CoarseAggregates_2"), words("σ₃")
    (['coarse', 'aggregate', '2'], ['sigma', '3'])
    """
    return [_singular(word) for word in _WORD.findall(fold(_CAMEL.sub(" ", text)).translate(_SPELLED))]


def _singular(word: str) -> str:
    plural = len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us")) and word not in _NOT_PLURALS
    return word[:-1] if plural else word
