"""The mixes most likely to meet a specification, and the next ones to try."""

from pavelab.design.brief import Brief, make_brief
from pavelab.design.judge import Assessment, Judge
from pavelab.design.proposal import PROBABILITY, Design, Obstacle, design
from pavelab.design.sheet import trial_sheet

__all__ = [
    "PROBABILITY",
    "Assessment",
    "Brief",
    "Design",
    "Judge",
    "Obstacle",
    "design",
    "make_brief",
    "trial_sheet",
]
