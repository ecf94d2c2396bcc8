"""What every pruning rule must satisfy, as one call that a user can make on their own."""

__lazy_modules__ = ["scipy.stats"]

from typing import Any

import numpy as np
from scipy.stats import binomtest

from .hypotheses import Thresholds
from .losses import Loss
from .names import equipped
from .oracle import Oracle, Teacher
from .rules import Rule
from .simulation import simulate
from .trace import Trace, empirical_loss

_CUTS = np.linspace(0, 1, 21)
_BEST = 10  # the cut at 0.5, by symmetry


def check_rule(
    rule: Rule, *, runs: int = 200, seed: int = 0, loss: Loss | None = None
) -> list[str]:
    """Test `rule` on noisy thresholds. Returns the checks passed, or raises AssertionError.

    A rule's own pool or teacher is replaced by one for that problem. Passing is evidence, not a
    proof, that the rule keeps the best hypothesis.
    """
    rng, H, T = np.random.default_rng(seed), Thresholds(_CUTS, sharpness=30), 3000
    pool = rng.random(100)
    rule = equipped(rule, Teacher(H[_BEST], pool), pool)

    def stream() -> tuple[Any, Any]:
        x = rng.random(T)
        return x, np.where((x > _CUTS[_BEST]) ^ (rng.random(T) < 0.25), 1, -1)

    def run(x: Any, y: Any, seed: int = seed, **options: Any) -> Trace:
        oracle = Oracle(y, (-1, 1))
        return simulate(rule, H, x, oracle, shuffle=False, seed=seed, loss=loss, **options)

    x, y = stream()
    plain = run(x, y, engine="plain")  # first, since its errors are the clearer
    trace, left = run(x, y), T // 3
    losses = empirical_loss(trace, trace.hypotheses, x, T)[0, trace.survivors]
    lost = sum(run(*stream(), seed=seed + k).dropped[_BEST] > 0 for k in range(runs))
    checks = {
        "gives the same run for the same seed": _same(trace, run(x, y), T),
        "gives that run on the plain loop too": _same(trace, plain, T),
        "uses only the labels it asked for": _same(
            trace, run(x, np.where(trace.queried, y, -y)), T
        ),
        "does not look ahead": _same(trace, run(x[:left], y[:left]), left),
        "leaves the losses of Eq. (3) alone": np.allclose(
            losses, trace.final_loss[trace.survivors]
        ),
        f"keeps the best hypothesis (lost in {lost} of {runs} runs; δ = {rule.delta})": (
            binomtest(int(lost), runs, rule.delta, alternative="greater").pvalue > 0.001
        ),
    }
    if failed := [name for name, passed in checks.items() if not passed]:
        raise AssertionError(
            f"{rule.name} fails the check that it " + "; and that it ".join(failed)
        )
    return list(checks)


def _same(a: Trace, b: Trace, t: int) -> bool:
    same_slack = np.allclose(a.slack[:t], b.slack[:t], equal_nan=True)  # NaN marks "no query"
    return same_slack and np.array_equal(a.alive(t), b.alive(t))
