"""Active learning by pruning a finite class: "Black-box Generalization of Machine Teaching".

Start with algorithm1.py, which is the paper's loop. rules.py has its slacks, losses.py Eqs. (1)
and (5) and Δ_t, algorithm2.py BTAL⁺, and bounds.py the theorems. _engine/ is the same loop,
compiled for speed. Everything else here is NumPy, and also runs on a browser's Python 3.14, which
is why it says `__lazy_modules__` and not `lazy import`.
"""

from .algorithm2 import btal_plus
from .betting import Betting, excess_bound, wealth
from .blackbox import BlackBoxTrace
from .contract import check_rule
from .hypotheses import Hyperplanes, Hypotheses, Models, Scores, Thresholds, scorer
from .losses import Hinge, Loss, PaperLoss, ZeroOne, disagreement, radius, rho
from .names import named_rule
from .oracle import Oracle, Teacher
from .promotion import promotions
from .rules import BTAL, IWAL, IWALD, Passive, Rule, TeacherFree
from .run import Run
from .simulation import Learner, risks, simulate
from .trace import Trace, empirical_loss

__all__ = [
    "BTAL", "IWAL", "IWALD", "Betting", "BlackBoxTrace", "Hinge", "Hyperplanes", "Hypotheses",
    "Learner", "Loss", "Models", "Oracle", "PaperLoss", "Passive", "Rule", "Run", "Scores",
    "Teacher", "TeacherFree", "Thresholds", "Trace", "ZeroOne", "btal_plus", "check_rule",
    "disagreement", "empirical_loss", "excess_bound", "named_rule", "promotions", "radius", "rho",
    "risks", "scorer", "simulate", "warm_up", "wealth",
]  # fmt: skip


def warm_up() -> None:
    """Compile the loop and every built-in rule, so that later processes find them cached."""
    H, X, y = Thresholds([0.0, 1.0]), [0.0, 1.0], [0, 1]
    for rule in (IWAL(), IWALD(X), BTAL(Teacher(H[0], X)), TeacherFree(), Passive(), Betting()):
        simulate(rule, H, X, y)
