"""Resilient modulus of unbound materials (AASHTO T 307): stress states and constitutive models.

Stresses and moduli are all in kPa here, so the coefficients have no unit and are those that Pavement ME takes.
s3 is the confining stress and sd the cyclic deviator stress.
"""

import math
from enum import StrEnum
from typing import NamedTuple

from pavelab.lab.values import Values

PA = 101.325  # atmospheric pressure, kPa
PUBLISHED_A = 0.08  # of `masonry_blend`, in the modulus paper
CYCLIC_SHARE = 0.9  # of the maximum axial stress; the rest is the contact stress


class Material(StrEnum):
    """T 307 has one loading schedule for each."""

    BASE = "base"
    SUBGRADE = "subgrade"


class LoadSequence(NamedTuple):
    """One step of the test, in kPa. Number 0 conditions the specimen."""

    number: int
    confining: float
    maximum_axial: float

    @property
    def cyclic(self) -> float:
        """The repeated part of the axial stress, kPa."""
        return CYCLIC_SHARE * self.maximum_axial


_CONDITIONING = {Material.BASE: (103.4, 103.4), Material.SUBGRADE: (41.4, 27.6)}
_AXIAL_BY_CONFINING: dict[Material, dict[float, tuple[float, ...]]] = {
    Material.BASE: {
        20.7: (20.7, 41.4, 62.1),
        34.5: (34.5, 68.9, 103.4),
        68.9: (68.9, 137.9, 206.8),
        103.4: (68.9, 103.4, 206.8),
        137.9: (103.4, 137.9, 275.8),
    },
    Material.SUBGRADE: dict.fromkeys((41.4, 27.6, 13.8), (13.8, 27.6, 41.4, 55.2, 68.9)),
}

# (s3, sd) at which NCHRP 1-28A quotes a single modulus
REFERENCE_STRESSES = {Material.BASE: (35.0, 103.0), Material.SUBGRADE: (14.0, 41.0)}


def t307_sequences(material: Material) -> list[LoadSequence]:
    """The conditioning step and the 15 test sequences."""
    steps = [(s3, axial) for s3, stresses in _AXIAL_BY_CONFINING[material].items() for axial in stresses]
    return [LoadSequence(number, *step) for number, step in enumerate([_CONDITIONING[material], *steps])]


def bulk_stress(s3: Values, sd: Values) -> Values:
    """θ, the sum of the principal stresses."""
    return 3 * s3 + sd


def octahedral_shear(sd: Values) -> Values:
    """τ_oct in a triaxial cell."""
    return math.sqrt(2) / 3 * sd


def k_theta(s3: Values, sd: Values, k1: float, k2: float) -> Values:
    """Mr = k1 pa (θ/pa)^k2."""
    return k1 * PA * (bulk_stress(s3, sd) / PA) ** k2


def uzan(s3: Values, sd: Values, k1: float, k2: float, k3: float) -> Values:
    """Mr = k1 pa (θ/pa)^k2 (σd/pa)^k3."""
    return k_theta(s3, sd, k1, k2) * (sd / PA) ** k3


def universal(s3: Values, sd: Values, k1: float, k2: float, k3: float) -> Values:
    """Mr = k1 pa (θ/pa)^k2 (τ_oct/pa + 1)^k3: the model of the MEPDG, and Eq. 1 of the modulus paper."""
    return k_theta(s3, sd, k1, k2) * (octahedral_shear(sd) / PA + 1) ** k3


def masonry_blend(s3: Values, sd: Values, rcm: Values, k1: float, k2: float, k3: float, a: float) -> Values:
    """Mr = k1 pa (θ/pa)^k2 (τ_oct/pa + A·RCM)^k3: Eq. 2 of the modulus paper, with RCM, the clay masonry, in %.

    The paper's K1 of 1.85 takes kPa and gives MPa, so it is k1 = 1850 here.

    >>> round(masonry_blend(68.9, 137.9, 30, 1850, 0.54, -0.13, 0.08) / 1000)
    314
    """
    return k_theta(s3, sd, k1, k2) * (octahedral_shear(sd) / PA + a * rcm) ** k3
