"""Gravities and voids of an asphalt mix, in the symbols of the Asphalt Institute's MS-2.

Pb is the binder in % of the whole mix and Ps = 100 - Pb the aggregate. Gravities have no unit. Masses may be in any one
unit. Each function takes numbers or NumPy arrays, and rounds nothing: air voids worked from gravities rounded to two
places can be 0.3 % out.
"""

import numpy as np
from numpy.typing import ArrayLike

from pavelab.lab.values import Values


def pb_from_aggregate_basis(p: Values) -> Values:
    """Pb (% of mix) from binder given in % of the aggregate's mass.

    >>> round(pb_from_aggregate_basis(5.0), 2)
    4.76
    """
    return 100 * p / (100 + p)


def pb_on_aggregate_basis(pb: Values) -> Values:
    """Binder in % of the aggregate's mass, from Pb (% of mix)."""
    return 100 * pb / (100 - pb)


def gsb(shares: ArrayLike, gravities: ArrayLike) -> float:
    """The gravity of a blend from its parts' shares by mass, in any one unit: their harmonic mean.

    >>> round(gsb([47.4, 47.3], [2.716, 2.689]), 4)
    2.7024
    """
    return float(np.sum(shares) / np.sum(np.divide(shares, gravities)))


def gmb(dry: Values, submerged: Values, ssd: Values) -> Values:
    """Bulk gravity of a specimen from its masses in air, in water and saturated surface-dry (AASHTO T 166)."""
    return dry / (ssd - submerged)


def water_absorption(dry: Values, submerged: Values, ssd: Values) -> Values:
    """Water absorbed, in % of the specimen's volume. Above 2 %, Gmb needs a sealed specimen (AASHTO T 166)."""
    return 100 * (ssd - dry) / (ssd - submerged)


def gmm_from_flask(dry: Values, flask_water: Values, flask_mix_water: Values) -> Values:
    """Maximum gravity from the masses of the loose mix, the flask full of water, and the flask with both (T 209)."""
    return dry / (dry + flask_water - flask_mix_water)


def gse(gmm: Values, pb: Values, gb: Values) -> Values:
    """Effective gravity of the aggregate, from Gmm measured at Pb (%)."""
    return (100 - pb) / (100 / gmm - pb / gb)


def gse_from_pba(pba: Values, gsb: Values, gb: Values) -> Values:
    """Effective gravity of the aggregate, from the binder it absorbs (% of aggregate)."""
    return 1 / (1 / gsb - pba / (100 * gb))


def gmm(gse: Values, pb: Values, gb: Values) -> Values:
    """Maximum gravity at any Pb (%), with Gse held fixed."""
    return 100 / ((100 - pb) / gse + pb / gb)


def pba(gse: Values, gsb: Values, gb: Values) -> Values:
    """Absorbed binder, % of the aggregate's mass."""
    return 100 * gb * (gse - gsb) / (gse * gsb)


def pbe(pb: Values, pba: Values) -> Values:
    """Effective binder, % of the mix's mass."""
    return pb - pba * (100 - pb) / 100


def va(gmb: Values, gmm: Values) -> Values:
    """Air voids, % of the specimen's volume."""
    return 100 * (1 - gmb / gmm)


def vma(gmb: Values, pb: Values, gsb: Values) -> Values:
    """Voids in the mineral aggregate, % of the specimen's volume."""
    return 100 - gmb * (100 - pb) / gsb


def vfa(vma: Values, va: Values) -> Values:
    """Voids filled with binder, % of VMA."""
    return 100 * (vma - va) / vma


def dust_ratio(p200: Values, pbe: Values) -> Values:
    """Aggregate passing 0.075 mm (%) over effective binder (%). It usually lies between 0.6 and 1.2."""
    return p200 / pbe


def breakpoint_sieve(nmas: float) -> float:
    """The sieve (mm) above which an SMA's aggregate counts as coarse, by nominal maximum size (mm; AASHTO R 46)."""
    return 4.75 if nmas > 10 else 2.36


def vca_drc(gca: Values, rodded_density: Values) -> Values:
    """Voids in the dry-rodded coarse aggregate (%), from its bulk gravity and rodded unit weight (kg/m³; R 46)."""
    return 100 * (1 - rodded_density / (1000 * gca))


def vca_mix(gmb: Values, pb: Values, gca: Values, coarse: Values) -> Values:
    """Voids in the coarse aggregate of the mix (%). `coarse` is the % of aggregate retained on the breakpoint sieve."""
    return 100 - gmb * (100 - pb) * coarse / 100 / gca


def draindown(drained: Values, sample: Values) -> Values:
    """Binder and fines that drain from a loose sample, % of its mass (AASHTO T 305)."""
    return 100 * drained / sample
