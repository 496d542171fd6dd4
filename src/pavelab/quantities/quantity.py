"""What the glossary records about one lab quantity."""

from dataclasses import dataclass, field
from typing import Literal

Stage = Literal["batching", "compaction", "condition", "result", "label"]


@dataclass(frozen=True)
class Quantity:
    """One thing that labs measure or write down.

    `low` and `high` bound what is possible in the usual `unit`; None is open. `stage` says when the value is known.

    `synonyms` lists phrases between commas. Case, accents, plurals and word order do not count, and `a/b` means
    either word. A header matches a phrase when its other words are harmless ones ("content", "mean", a number) or
    are among `qualifiers`. A phrase that ends in `*` is distinctive enough to bear any other words.
    """

    key: str
    name: str
    symbol: str
    unit: str | None
    low: float | None
    high: float | None
    stage: Stage
    family: str | None = None
    synonyms: str = field(default="", repr=False)
    qualifiers: str = field(default="", repr=False)
