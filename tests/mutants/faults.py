"""Faults to plant in the library: each replaces one piece of text in one file."""

from typing import NamedTuple


class Fault(NamedTuple):
    name: str
    area: str
    file: str
    old: str
    new: str
    pages: list[str]  # the pages whose verdicts it could reach


def pages(folder, names):
    return [f"notebooks/{folder}/{name}.ipynb" for name in names.split()]


FIXED = pages("teaching", "theorem3_iwal lemma7_concentration theorem8_retention")
GROWING = pages(
    "teaching",
    "lemma10_hull theorem11_teacher_update corollary12_improvement theorem13_self_improvement",
)
BETS = pages("beyond", "betting betting_labels")
LOOP, IMPROVE = "pruning/_engine/loop.py", "pruning/_engine/improvement.py"
RULES, BETTING, LEARNERS = "pruning/rules.py", "pruning/betting.py", "queries/learners.py"

FAULTS = [
    Fault("No weight 1/p", "weights", LOOP, "float(answers[k]), 1 / p[k])", "float(answers[k]), 1.0)", FIXED),
    Fault("The weight 1/p²", "weights", LOOP, "float(answers[k]), 1 / p[k])", "float(answers[k]), 1 / p[k] ** 2)", FIXED),
    Fault("Asks with probability p²", "coins", LOOP, "coins[k] < p[k]", "coins[k] < p[k] ** 2", FIXED),
    Fault("Asks whenever p > 0", "coins", LOOP, "coins[k] < p[k]", "0 < p[k]", FIXED),
    Fault("Δₜ divided by 5", "radius", "pruning/losses.py", "return np.sqrt(2 / t", "return 0.2 * np.sqrt(2 / t", FIXED),
    Fault("Δₜ does not shrink", "radius", LOOP, "radius(run.t, run.size", "radius(1, run.size", FIXED),
    Fault("IWAL's slack halved", "slack", RULES, "float:\n        return 2 * run.radius", "float:\n        return run.radius", FIXED),
    Fault("BTAL's slack is the feedback alone", "slack", RULES, "(1 + run.feedback(run.leader))", "run.feedback(run.leader)", FIXED),
    Fault("Pruning measures from the worst candidate", "reference", LOOP, "fmin(best + run.t * slack", "fmin(worst + run.t * slack", FIXED),
    Fault("Feedback on the first candidate, not the leader", "reference", RULES, "run.feedback(run.leader)", "run.feedback(0)", FIXED),
    Fault("Eq. (9) without its margin", "teacher update", IMPROVE,
          "        if gain > run.radius:  # otherwise β ≤ 0 whatever the feedback\n            beta = gain - (1 + feedback(run, i)) * run.radius",
          "        if gain > 0:\n            beta = gain", GROWING),
    Fault("The teacher is never replaced", "teacher update", IMPROVE, "if chosen >= 0:", "if chosen >= run.n:", GROWING),
    Fault("A newcomer has no past losses", "teacher update", IMPROVE, "run.total[i] = _total_loss(", "run.total[i] = 0 * _total_loss(", GROWING),
    Fault("Mixtures leave the hull", "teacher update", IMPROVE, "best[b], draw[2])", "best[b], 1.5 * draw[2])", GROWING[:1]),
    Fault("Bets against the leader after the label", "Betting", BETTING, "latest[run.previous]", "latest[run.leader]", BETS),
    Fault("Drops once the purse has doubled", "Betting", BETTING, "purse >= 2 / run.delta", "purse >= 2", BETS),
    Fault("A least stake", "Betting", BETTING, "if STARTS[k] <= run.t:", "if STARTS[k] == 1:", BETS),
    Fault("The stopping bound has no threshold", "Betting", BETTING, "np.log(2 * len(H) / (trace.rule.delta * shares))", "0 * shares", BETS),
    Fault("Rounding keeps every point", "queries", "queries/rounding.py", "ellipsoid.radii(ledger.X[left]) <= 1]", "ellipsoid.radii(ledger.X[left]) <= np.inf]", pages("queries", "theorem1_two_classes")),
    Fault("No search for the other classes in a piece", "queries", LEARNERS, "solve(piece[ledger.known[piece] != i], others)", "pass", pages("queries", "theorem2_many_classes")),
    Fault("The one-sided ball never grows", "queries", LEARNERS, "radius = 2 * distance[point]", "break", pages("queries", "theorem3_one_sided")),
    Fault("Only one side of a guess is checked", "queries", "queries/cutting.py", "for cls in order})", "for cls in order[:1]})", pages("queries", "bit_complexity")),
]  # fmt: skip
