"""A claim, and the verdict that a notebook computed for it."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .statistics import Gap, Rate
from .verdicts import VERDICTS

SOURCES = {
    "paper": "the paper's claim",
    "variation": "our variation",
    "book": "the book's own claim",
}
PROOFS = {
    "holds": "We followed the proof and found nothing missing.",
    "has a gap": "A step does not follow as written. The result may still be true.",
    "not available": "The text that we have gives no proof.",
}
ID = re.compile(r"[a-z]+(/[a-z0-9][a-z0-9._-]*)+")


def badge(verdict: str) -> str:
    """Return a verdict as HTML."""
    return f'<span class="verdict {verdict}">{VERDICTS[verdict].badge}</span>'


def _plain(value: Any) -> Any:
    """Turn evidence into strict JSON, which has neither NumPy types nor NaN."""
    match value:
        case Rate() | Gap():
            return _plain(value.record())
        case np.generic() | np.ndarray():
            return _plain(value.tolist())
        case list() | tuple():
            return [_plain(item) for item in value]
        case {"value": _, "low": _, "high": _}:
            return {key: _plain(item) for key, item in value.items()}
        case float() if not math.isfinite(value):
            return None
        case int() | float() | str() | None:
            return value
    raise ValueError(f"evidence must hold numbers, Rates and Gaps, got {type(value).__name__}")


@dataclass
class Claim:
    """One row of claims.json, but for the page, which the build adds."""

    id: str
    statement: str
    criterion: str
    verdict: str
    evidence: Mapping[str, Any]
    proof: str | None = None
    note: str = ""
    source: str = "book"
    place: str = ""
    quote: str = ""

    def __post_init__(self) -> None:
        if not ID.fullmatch(self.id):
            raise ValueError(f"id must look like 'teaching/theorem-9/error', got {self.id!r}")
        choices: dict[str, list[Any]] = {
            "verdict": [*VERDICTS],
            "proof": [*PROOFS, None],
            "source": [*SOURCES],
        }
        for name, allowed in choices.items():
            if (given := getattr(self, name)) not in allowed:
                raise ValueError(f"{name} must be one of {allowed}, got {given!r}")
        if self.source != "book" and not (self.place and self.quote):
            raise ValueError(f"{self.id} comes from a paper, so it needs a place and a quote")
        self.evidence = {str(name): _plain(value) for name, value in self.evidence.items()}

    @property
    def title(self) -> str:
        """The id as a heading: 'Theorem 9: label count' for teaching/theorem-9/label-count."""
        _, result, *parts = self.id.replace("-", " ").replace("_", " ").split("/")
        return result.capitalize() + (": " + ", ".join(parts) if parts else "")

    @property
    def anchor(self) -> str:
        """The id of the claim's box in its page."""
        return "claim-" + self.id.replace("/", "-")
