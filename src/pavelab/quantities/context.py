"""Headers read side by side. "FA" is fly ash next to "Sand", and fine aggregate next to "CA"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pavelab.quantities.ages import TEST_AGES
from pavelab.quantities.glossary import lookup, takes_unit
from pavelab.quantities.headers import Header, parse_header
from pavelab.quantities.words import words

_CONCRETE = {"cement", "water", "water_cement", "water_binder", "superplasticizer", "slag", "fly_ash", "silica_fume"}
_CONCRETE |= {"coarse_aggregate", "fine_aggregate", "slump", "compressive_strength"}
_ASPHALT = {"stability", "flow", "quotient", "vma", "vfa", "gmm", "gmb", "penetration", "softening_point", "pbe"}
_SOIL = {"liquid_limit", "plastic_limit", "plasticity_index", "optimum_moisture", "max_dry_density", "cbr", "clay"}
# What a short header means in each kind of sheet. None takes away the meaning that it has elsewhere.
_IN_CONCRETE = {"c": "cement", "w": "water", "b": "total_binder", "binder": "total_binder", "water": "water"}
_IN_CONCRETE |= {"ash": "fly_ash", "flow": "slump", "aggregate": "total_aggregate", "mr": "flexural_strength"}
_NOT_IN_CONCRETE = ("ms", "mf", "ac", "ps", "pi", "pl", "ll", "mc", "av", "gb")
_IN_ASPHALT = {"sp": "softening_point", "pi": None}
_IN_SOIL = {"binder": "stabiliser", "w": "moisture_content", "wc": "moisture_content", "wp": "plastic_limit"}
_IN_SOIL |= {"additive": "stabiliser"}
_IN_TRIAXIAL = {"s 3": "confining_stress", "sd": "deviator_stress", "s d": "deviator_stress"}


def parse_headers(texts: Sequence[str]) -> list[Header]:
    """`parse_header` for all the headers of a table, letting each help to settle the others.

    >>> [header.quantity.key for header in parse_headers(["Cement", "Water", "FA", "CA"])]
    ['cement', 'water', 'fine_aggregate', 'coarse_aggregate']
    """
    headers = _settle_bare_numbers([parse_header(text) for text in texts])
    keys = {header.quantity.key for header in headers if header.quantity}
    meanings = _meanings(keys)
    settled = []
    for header in headers:
        short = " ".join(word for word in words(header.label[:50]) if word != "content")
        is_moisture = short == "water" and header.unit == "%"
        if short in meanings and not is_moisture:
            key = meanings[short]
            if key is None or takes_unit(lookup(key), header.unit):
                header = replace(header, quantity=lookup(key) if key else None)
        settled.append(header)
    return settled


def _meanings(keys: set[str]) -> dict[str, str | None]:
    meanings: dict[str, str | None] = {}
    concrete, asphalt = len(keys & _CONCRETE), len(keys & _ASPHALT)
    if keys & _SOIL and not asphalt:
        meanings |= _IN_SOIL
    elif asphalt > 1 or (asphalt and "bitumen_content" in keys and "cement" not in keys):
        meanings |= _IN_ASPHALT
    elif concrete > 1 and "resilient_modulus" not in keys:
        meanings |= _IN_CONCRETE | dict.fromkeys(_NOT_IN_CONCRETE)
    if "resilient_modulus" in keys:
        meanings |= _IN_TRIAXIAL
    if "fine_aggregate" in keys or keys & _SOIL:
        meanings |= {} if "fly_ash" in keys else {"fa": "fly_ash"}
    elif keys & {"fly_ash", "coarse_aggregate"}:
        meanings["fa"] = "fine_aggregate"
    return meanings


def _settle_bare_numbers(headers: list[Header]) -> list[Header]:
    """Headers that are only numbers are sieves if they all can be, ages if they all can be, and else unknown."""
    bare = {
        at: float(h.label.replace(",", "."))
        for at, h in enumerate(headers)
        if re.fullmatch(r"[0-9]+([.,][0-9]+)?", h.label)
    }
    are_sieves = all(headers[at].sieve_mm for at in bare)
    named_sieves = any(header.sieve_mm for at, header in enumerate(headers) if at not in bare)
    if are_sieves and (named_sieves or any(number % 1 for number in bare.values())):
        return headers
    are_ages = set(bare.values()) <= TEST_AGES and {7, 28} & set(bare.values())
    quantity = lookup("result_at_age") if are_ages else None
    return [replace(h, quantity=quantity, sieve_mm=None) if at in bare else h for at, h in enumerate(headers)]
