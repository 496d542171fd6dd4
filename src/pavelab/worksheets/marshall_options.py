"""What a Marshall design needs beyond its sheet."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from pavelab.errors import PavelabError
from pavelab.files import PathLike
from pavelab.lab.curves import CurveShape
from pavelab.lab.optimum import Rule
from pavelab.lab.specification import Specification
from pavelab.tables import Table
from pavelab.worksheets.sheet import check_option
from pavelab.worksheets.weighing import GRAVITY_RANGE

BINDER_RANGE = (1.0, 20.0)

_POSSIBLE = {
    "gb": (0.8, 1.5),
    **dict.fromkeys(("gsb", "gse", "gmm", "gca"), GRAVITY_RANGE),
    **dict.fromkeys(("gmm_at", "binder"), BINDER_RANGE),
    **dict.fromkeys(("p200", "coarse", "draindown"), (0, 100)),
    "nmas": (1, 75),
    "ring_constant": (1e-6, 1e6),
    "rodded_density": (500, 3500),
    "tsr": (5, 200),
}


@dataclass(frozen=True, kw_only=True)
class MarshallOptions:
    """Each field is the option of `pavelab marshall` with the same name.

    `gmm_at` and `binder` are in % on the sheet's own basis. `nmas` is in mm and `rodded_density` in kg/m³. `p200`,
    `coarse`, `tsr` and `draindown` are in %. `ring_constant` is the load for one division, in `stability_unit`.
    `blend` is a blend sheet with the shares that were batched; it supplies `gsb`, `p200`, `coarse` and `nmas`.
    `draindown_masses` are those of what drained and of the sample. `details` are lines for the head of the report.
    """

    spec: Specification | PathLike
    gb: float
    gsb: float | None = None
    gmm: float | None = None
    gmm_at: float | None = None
    gse: float | None = None
    nmas: float | None = None
    binder_basis: Literal["mix", "aggregate"] | None = None
    stability: Literal["measured", "corrected"] | None = None
    stability_unit: str | None = None
    flow_unit: str | None = None
    ring_constant: float | None = None
    rule: Rule | None = None
    curve: CurveShape = CurveShape.QUADRATIC
    binder: float | None = None
    blend: Table | None = None
    p200: float | None = None
    gca: float | None = None
    rodded_density: float | None = None
    coarse: float | None = None
    tsr: float | None = None
    draindown: float | None = None
    draindown_masses: tuple[float, float] | None = None
    details: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, (low, high) in _POSSIBLE.items():
            check_option(f"--{name.replace('_', '-')}", getattr(self, name), low, high)
        choices = {
            "binder_basis": ("mix", "aggregate"),
            "stability": ("measured", "corrected"),
            "rule": tuple(Rule),
            "curve": tuple(CurveShape),
        }
        for name, allowed in choices.items():
            if getattr(self, name) not in (None, *allowed):
                raise PavelabError(f"--{name.replace('_', '-')} must be one of {', '.join(allowed)}.")
        if (self.gmm is None) != (self.gmm_at is None):
            raise PavelabError("--gmm and --gmm-at go together: Gmm, and the binder content at which it was measured.")
        if self.gmm is not None and self.gse is not None:
            raise PavelabError("Give --gmm or --gse, not both: each one fixes the other.")
        if self.draindown_masses:
            drained, sample = self.draindown_masses
            if self.draindown is not None or not 0 <= drained < sample:
                raise PavelabError(
                    "--draindown-masses takes the drained mass, then the sample's, in place of --draindown."
                )
        if (self.gca is None) != (self.rodded_density is None):
            raise PavelabError("VCA needs both --gca and --rodded-density.")
        if self.gca and self.rodded_density and self.rodded_density >= 1000 * self.gca:
            raise PavelabError("--rodded-density must be below the stone's own density, 1000 times --gca.")
