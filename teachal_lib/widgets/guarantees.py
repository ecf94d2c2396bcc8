"""The bounds of Theorems 3, 9 and 13 beside what runs of the three algorithms achieve."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from teachal_lib.experiments.exact import Problem, tilted_lines
from teachal_lib.experiments.self_improvement import History
from teachal_lib.plots.style import COLOURS, GREEN, GREY, INK
from teachal_lib.pruning import BTAL, IWAL, Hyperplanes, Trace
from teachal_lib.pruning import bounds as formulas
from teachal_lib.widgets import plane
from teachal_lib.widgets.base import Control, Widget
from teachal_lib.widgets.scene import Part, axis, clock, each, group, mark, panel, scene

T = plane.frames(100, 10**6, 41)
ROUNDS, GENERATING = 100_000, 4000  # how long the runs are: generation costs the square of it
LEANS = {"good": 0.1, "poor": 6.0}  # how far each teacher leans on the useless feature
THEOREMS = {  # the algorithm that each is about, and how its run is marked
    3: ("IWAL", "ring", 3.6),
    9: ("BTAL", "disc", 2.4),
    13: ("BTAL with generation", "cross", 2.6),
}
ACROSS = axis("rounds T", T[0], T[-1], log=True)


@dataclass(frozen=True)
class Observed:
    """A run's measurements for each value of T that it reached."""

    risk: np.ndarray  # R(ĥ_T)
    share: np.ndarray  # labels / T
    feedback: np.ndarray  # the mean of F(ĥ_{T−1}) and F(ĥ_T)
    promised: np.ndarray  # Σα_t of Corollary 12

    @classmethod
    def of(cls, problem: Problem, trace: Trace, teacher: Any, promised: Any) -> Observed:
        """`teacher` and `promised` hold one value, or one for each round."""
        k = T[np.less_equal(T, len(trace.p))] - 1
        teachers, sums = (np.broadcast_to(v, trace.p.shape)[k - 1] for v in (teacher, promised))
        feedback = np.mean(
            [problem.distance(teachers, trace.leader[j]) for j in (k - 1, k)], axis=0
        )
        return cls(problem.risks[trace.leader[k]], trace.labels[k] / T[: len(k)], feedback, sums)


@lru_cache(maxsize=32)
def measure(
    teacher: str, size: int, delta: float, seed: int
) -> tuple[float, float, float, dict[int, Observed]]:
    """Return R(h*), θ, ε, and a run for each theorem."""
    lean = np.r_[0, LEANS[teacher], np.linspace(-9, 9, size - 2)]
    H = Hyperplanes(np.column_stack([np.ones(size), lean, np.zeros(size)]))
    whole = replace(tilted_lines(noise=0.005), H=H)
    taught, epsilon = whole.teaching_class(whole.epsilons[1])
    iwal, _ = whole.run(IWAL(delta=delta), ROUNDS, seed)
    btal, _ = taught.run(BTAL(taught.teacher(), delta=delta), ROUNDS, seed)
    grown = History(taught, GENERATING, delta, seed)
    runs = {
        3: Observed.of(whole, iwal, whole.best, 0),
        9: Observed.of(taught, btal, taught.best, 0),
        13: Observed.of(grown.grown, grown.trace, grown.teacher, grown.promised),
    }
    return whole.risk, max(whole.theta, taught.theta), epsilon, runs


def _extended(values: np.ndarray) -> np.ndarray:
    """One value for each T: past the end of a run, its last."""
    return np.pad(values, (0, len(T) - len(values)), "edge")


def _chart(title: str, y: Part, bound: dict[int, np.ndarray], seen: dict[int, np.ndarray]) -> Part:
    low, high = y.fields["low"], y.fields["high"]
    marks = [
        mark("area", GREY, T[[0, -1, -1, 0]], [1, 1, high, high], opacity=0.3),
        mark("text", INK, T[-1] / 1.2, high, text="vacuous", anchor="end", dy=16),
        mark("segments", GREY, each(T), low, x2=each(T), y2=high, width=1),
    ]
    for theorem, (name, shape, size) in THEOREMS.items():
        colour, observed = COLOURS[name], np.maximum(seen[theorem], low)
        marks += [
            mark("line", colour, T, bound[theorem], width=2.5, dashed=theorem == 13,
                 label=f"Theorem {theorem}'s bound"),
            mark("dots", colour, T[: len(observed)], observed, label=f"{name}, observed",
                 shape=shape, size=size, width=1.4),
            mark("dots", colour, each(T), each(bound[theorem]), size=5.5),
        ]  # fmt: skip
    return panel(title, ACROSS, y, marks, 0.72)


def _break_even(size: int, delta: float, epsilon: float, feedback: np.ndarray) -> tuple[Part, Part]:
    """The panel that marks the ε at which teaching stops paying, and a sentence about it."""
    error = np.asarray(formulas.break_even_error(T, size, delta, feedback))
    labels = formulas.break_even_labels(T, size, delta, feedback)
    low = 1e-3
    shown, upper, lower = (np.maximum(v, low) for v in (np.asarray(epsilon), error, labels))
    marks = [
        mark("area", GREEN, np.r_[T, T[-1], T[0]], np.r_[upper, low, low], opacity=0.2,
             label="Theorem 9 beats Theorem 3 on error"),
        mark("area", GREEN, np.r_[T, T[-1], T[0]], np.r_[lower, low, low], opacity=0.45,
             label="and on labels"),
        mark("segments", INK, T[0], shown, x2=T[-1], y2=shown, width=1.5),
        mark("dots", GREEN, each(T), each(upper), shape="diamond", size=8, label="break-even ε"),
        mark("dots", INK, each(T), shown, size=5.5, label="this teacher's ε"),
    ]  # fmt: skip
    note = each(f"up to ε = {value:.2g}" for value in error)
    words = each(
        f"Teaching {'pays' if epsilon < value else 'does not pay'} here: Theorem 9's error bound "
        f"beats Theorem 3's only for ε below {value:.2g}."
        for value in error
    )
    return panel("Teaching pays", ACROSS, axis("ε", low, 2, log=True), marks, 0.18, note), words


def bounds(seed: int = 0) -> Widget:
    """The error and label bounds as T grows, and the teacher quality that they need."""

    def draw(
        teacher: str, size: int, delta: float, theta: float, epsilon: float, feedback: float
    ) -> Part:
        risk, true_theta, true_epsilon, runs = measure(teacher, size, delta, seed)
        warning = "below the measured value: no guarantee" * (min(theta, epsilon) < 1)
        theta, epsilon = theta * true_theta, min(epsilon * true_epsilon, 1)
        F = {k: np.minimum(_extended(run.feedback) + feedback, 1) for k, run in runs.items()}
        error = {3: np.asarray(formulas.iwal_error(T, size, delta, risk))}
        share = {3: formulas.iwal_labels(T, size, delta, risk, theta) / T}
        for k in (9, 13):
            left = np.maximum(epsilon - _extended(runs[k].promised), 0)
            error[k] = np.asarray(formulas.btal_error(T, size, delta, risk, left, F[k]))
            share[k] = formulas.btal_labels(T, size, delta, risk, theta, left, F[k]) / T
        charts = [
            _chart("Error", axis("risk of the leader", 0.005, 5, log=True), error,
                   {k: run.risk for k, run in runs.items()}),
            _chart("Labels", axis("labels per round", 0.05, 60, log=True), share,
                   {k: run.share for k, run in runs.items()}),
        ]  # fmt: skip
        pays, verdict = _break_even(size, delta, epsilon, F[9])
        summary = each(f"θ = {theta:.3g}, ε = {epsilon:.2g}, feedback {f:.2f}" for f in F[9])
        numbers = each(
            f"At T = {t:,} Theorems 3, 9 and 13 bound the risk by {a:.2g}, {b:.2g} and {c:.2g}. "
            for t, a, b, c in zip(T, *error.values(), strict=True)
        )
        heading = {"title": "Bounds at", "colour": GREY, "summary": summary, "warning": warning}
        start = clock("Rounds T", T, 4000)
        return scene([group(charts, **heading), group([pays])], [numbers, verdict], clock=start)

    return Widget(
        "Bounds",
        "Raise ε until BTAL's error bound (Theorem 9) climbs above IWAL's (Theorem 3). Does a "
        "longer run make a rough teacher more useful, or less?",
        "Lines are bounds and small marks are one run of each algorithm, on a problem whose risks "
        "are exact. The label bounds' constants are ours, and Theorem 13's proof has a gap. "
        "A bound in the grey area promises nothing. θ, ε and the feedback start at "
        "their measured values; moving them moves the bounds, never the runs. IWAL searches the "
        "whole class, and BTAL only the teacher and the hypotheses worse than it. All three bounds "
        "use the size of the whole class and the larger of the two classes' θ. The runs end at "
        f"T = {ROUNDS:,}, or {GENERATING:,} with generation; later bounds reuse the last "
        "measurements. A bound wavers where the leader, and so the feedback, changes. "
        "Theorem 13 is Theorem 9 with ε reduced by the teacher's proved gains.",
        [
            Control("teacher", "Teacher", "good", list(LEANS)),
            Control("size", "Size of H", 64, [16, 32, 64, 128, 512], (16, 512)),
            Control("delta", "Failure chance δ", 0.1, [1e-6, 1e-3, 0.01, 0.1, 0.5],
                    (1e-6, 0.99), log=True),
            Control("theta", "θ, × measured", 1.0, [1.0], (0.25, 16), log=True),
            Control("epsilon", "ε, × measured", 1.0, [0.3, 1.0, 3.0, 10.0, 20.0, 50.0], (0.1, 100),
                    log=True),
            Control("feedback", "Extra feedback", 0.0, [0.0, 0.25, 0.5, 0.75, 1.0], (0, 1)),
        ],
        draw,
    )  # fmt: skip
