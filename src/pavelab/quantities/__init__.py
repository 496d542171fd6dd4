"""The glossary: each lab quantity once, with its symbol, synonyms, units and possible range."""

from pavelab.quantities.catalogue import QUANTITIES
from pavelab.quantities.glossary import lookup
from pavelab.quantities.headers import Header, match_name, parse_header
from pavelab.quantities.quantity import Quantity, Stage
from pavelab.quantities.units import canonical_unit, convert, dimension

__all__ = [
    "QUANTITIES",
    "Header",
    "Quantity",
    "Stage",
    "canonical_unit",
    "convert",
    "dimension",
    "lookup",
    "match_name",
    "parse_header",
]
