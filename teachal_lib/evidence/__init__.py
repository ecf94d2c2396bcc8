"""Rates, paired gaps and their intervals, and the one way in which they become verdicts."""

from .claims import PROOFS, SOURCES, Claim
from .statistics import Gap, Rate, mean_and_error
from .verdicts import VERDICTS, across, effect, every, guarantee, verdict
from .words import readable

__all__ = [
    "PROOFS",
    "SOURCES",
    "VERDICTS",
    "Claim",
    "Gap",
    "Rate",
    "across",
    "effect",
    "every",
    "guarantee",
    "mean_and_error",
    "readable",
    "verdict",
]
