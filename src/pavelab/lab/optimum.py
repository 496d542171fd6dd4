"""The optimum binder content (% of mix) by each of the rules that agencies use."""

from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean

from pavelab.lab.curves import Curve


class Rule(StrEnum):
    """The ways of choosing the optimum binder content."""

    DESIGN_VOIDS = "design-voids"
    THREE_POINT = "three-point"
    FOUR_POINT = "four-point"
    FIVE_POINT = "five-point"
    WINDOW_MIDPOINT = "window-midpoint"


@dataclass(frozen=True)
class Landmark:
    """A binder content that a rule reads off a curve, or the reason why there is none."""

    name: str
    pb: float | None
    reason: str = ""


@dataclass(frozen=True)
class Optimum:
    """A rule's binder content: the mean of its landmarks, if every one of them exists."""

    rule: Rule
    landmarks: tuple[Landmark, ...]

    @property
    def pb(self) -> float | None:
        """The optimum binder content, % of mix."""
        found = [landmark.pb for landmark in self.landmarks if landmark.pb is not None]
        return fmean(found) if len(found) == len(self.landmarks) else None

    @property
    def reason(self) -> str:
        """Why there is no optimum; empty if there is one."""
        return " ".join(landmark.reason for landmark in self.landmarks if landmark.pb is None)


def optima(
    *,
    va: Curve,
    gmb: Curve,
    vfa: Curve,
    stability: Curve | None = None,
    flow: Curve | None = None,
    window: tuple[float, float] | None = None,
    design_voids: float = 4.0,
    target_vfa: float = 75.0,
    target_flow: float = 3.0,
) -> dict[Rule, Optimum]:
    """Every rule's optimum, from curves against Pb. Voids and VFA are in %, flow in mm.

    Design voids is the rule of NAPA and the later MS-2. The three-point mean (older MS-2, India) adds the peaks of
    stability and density, the four-point mean (US Army) a target VFA, and the five-point mean (Malaysia) a target flow.
    The window is the range of Pb in which every limit holds (Indonesia).
    """
    landmarks = (
        _crossing(va, "air voids", design_voids, "%", rising=False),
        _peak(stability, "stability"),
        _peak(gmb, "density"),
        _crossing(vfa, "VFA", target_vfa, "%", rising=True),
        _crossing(flow, "flow", target_flow, "mm", rising=True),
    )
    middle = Landmark("middle of the passing window", fmean(window) if window else None, "There is no passing window.")
    used = {
        Rule.DESIGN_VOIDS: landmarks[:1],
        Rule.THREE_POINT: landmarks[:3],
        Rule.FOUR_POINT: landmarks[:4],
        Rule.FIVE_POINT: landmarks,
        Rule.WINDOW_MIDPOINT: (middle,),
    }
    return {rule: Optimum(rule, marks) for rule, marks in used.items()}


def _peak(curve: Curve | None, subject: str) -> Landmark:
    name = f"peak {subject}"
    if curve is None:
        return Landmark(name, None, f"The sheet has no {subject}.")
    return Landmark(name, curve.peak(), f"The {subject} curve has no peak {_tested(curve)}.")


def _crossing(curve: Curve | None, subject: str, target: float, unit: str, *, rising: bool) -> Landmark:
    name = f"{subject} of {target:g} {unit}"
    if curve is None:
        return Landmark(name, None, f"The sheet has no {subject}.")
    reason = (
        f"The {subject} curve never {'rises' if rising else 'falls'} to {target:g} {unit} {_tested(curve)}: "
        f"the measured values run from {curve.y[0]:.2f} to {curve.y[-1]:.2f} {unit}."
    )
    return Landmark(name, curve.crossing(target, rising=rising), reason)


def _tested(curve: Curve) -> str:
    low, high = curve.x[0], curve.x[-1]
    return f"between {low:.3g} and {high:.3g} % binder" if low < high else f"with only {low:.3g} % binder tested"
