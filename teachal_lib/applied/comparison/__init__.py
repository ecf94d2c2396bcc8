"""Run the rules on a user's table, and report what their labels buy."""

from .repeats import run_repeats
from .summary import summarise

__all__ = ["run_repeats", "summarise"]
