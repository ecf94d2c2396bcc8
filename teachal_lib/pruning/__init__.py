"""Active learning by pruning a finite class: "Black-box Generalization of Machine Teaching"."""

from .betting import Betting, excess_bound, wealth
from .blackbox import BlackBoxTrace, btal_plus
from .contract import check_rule
from .driver import risks, simulate
from .hypotheses import Hyperplanes, Hypotheses, Models, Scores, Thresholds, scorer
from .losses import Hinge, Loss, PaperLoss, ZeroOne, disagreement, radius, rho
from .oracle import Oracle, Teacher
from .promotion import promotions
from .rules import BTAL, IWAL, IWALD, Passive, Rule, TeacherFree
from .trace import Trace, empirical_loss

__all__ = [
    "BTAL",
    "IWAL",
    "IWALD",
    "Betting",
    "BlackBoxTrace",
    "Hinge",
    "Hyperplanes",
    "Hypotheses",
    "Loss",
    "Models",
    "Oracle",
    "PaperLoss",
    "Passive",
    "Rule",
    "Scores",
    "Teacher",
    "TeacherFree",
    "Thresholds",
    "Trace",
    "ZeroOne",
    "btal_plus",
    "check_rule",
    "disagreement",
    "empirical_loss",
    "excess_bound",
    "promotions",
    "radius",
    "rho",
    "risks",
    "scorer",
    "simulate",
    "warm_up",
    "wealth",
]  # fmt: skip


def warm_up() -> None:
    """Compile the loop and every built-in rule, so that later processes find them cached."""
    H, X, y = Thresholds([0.0, 1.0]), [0.0, 1.0], [0, 1]
    teacher = Teacher(H[0], X)
    teacher.feedback(H[1])
    for rule in (IWAL(), IWALD(X), BTAL(teacher), TeacherFree(), Passive(), Betting()):
        simulate(rule, H, X, y)
